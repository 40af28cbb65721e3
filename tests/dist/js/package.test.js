// test_web.py puts this beside the installed package and the models.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { load, RedpollError, UnsupportedError } from "redpoll";

const samples = readFileSync("held_out.txt", "utf8")
  .split("\n")
  .filter((line) => line && line[0] !== "#")
  .map((line) => line.trim().split(/\s+/).map(Number));

function readDigits(model) {
  const [{ scale, zeroPoint }] = model.inputs().values();
  for (const [label, ...ink] of samples) {
    const picture = Int8Array.from(ink, (x) =>
      Math.min(Math.round(x / 16 / scale + zeroPoint), 127),
    );
    const { data, shape } = model(picture);
    assert.deepEqual(shape, [1, 10]);
    assert.equal(data.indexOf(Math.max(...data)), label);
  }
}

test("a model comes from any source", async () => {
  const bytes = readFileSync("digits.tflite");
  const offset = new Uint8Array([0, ...bytes]).subarray(1);
  const sources = [bytes, offset, offset.slice().buffer, new Blob([bytes]), new Response(bytes)];
  for (const source of ["digits.tflite", pathToFileURL("digits.tflite"), ...sources]) {
    readDigits(await load(source));
  }
});

test("threads give the same digits, and do not keep the process alive", async () => {
  const model = await load("digits.tflite", { threads: 2 });
  assert.equal(model.threads, Math.min(2, navigator.hardwareConcurrency));
  readDigits(model);
});

test("a signature goes on working when its model is garbage", async () => {
  const swapped = (await load("two.tflite", { threads: 2 })).signature("swapped");
  gc();
  await sleep(50);
  assert.deepEqual([...swapped({ x0: [1, 1], x1: [5, 7] }).data], [4, 6]);
});

test("inputs go by position or by name, and results are copies", async () => {
  const model = await load("two.tflite");
  assert.deepEqual(model.signatures, ["serving_default", "swapped"]);
  const first = model([5, 7], Float32Array.of(1, 2));
  const second = model({ x1: [5, 7], x0: { data: [1, 2], shape: [2] } });
  assert.deepEqual(first.y1, { data: Float32Array.of(4, 5), shape: [2] });
  assert.deepEqual([...second.y1.data, ...second.y0.data], [-4, -5, 6, 9]);
  assert.throws(() => model([1, 2]), /no value is given for "x1"/);
  assert.throws(() => model([1, 2], [1, 2], [1, 2]), /got 3 inputs/);
  assert.throws(() => model({ x0: [1, 2], c: [1, 2] }), /there is no input "c"/);
  assert.throws(() => model.signature("other"), /no signature "other"/);
});

test("a shape changes only where that is asked for", async () => {
  const model = await load("float32.tflite");
  const [name] = model.inputs().keys();
  assert.throws(() => model([1, 2, 3]), /takes shape \[2\], but got 3 elements/);
  assert.throws(() => model({ data: [1, 2], shape: [2, 1] }), /call resize first/);
  model.resize({ [name]: [-1, 2] });
  assert.deepEqual(model([1, 2, 3, 4, 5, 6]).shape, [6]);
  assert.deepEqual(model.inputs().get(name).shape, [3, 2]);
  assert.deepEqual(model([]).shape, [0]);
  assert.throws(() => model([1, 2, 3]), /but got 3 elements/);
  assert.throws(() => model({ data: [1, 2], shape: [2, 2] }), /do not make shape/);
  assert.throws(() => model.resize({ [name]: [1.5] }), /cannot have the shape/);
  const large = new Float32Array(20_000_000).fill(3);
  assert.equal(model(large).data.at(-1), 3);
});

test("plain items are converted only if they fit, and typed arrays never", async () => {
  const [bytes, wide, flags, reals] = await Promise.all(
    ["uint8", "int64", "bool", "float32"].map((name) => load(`${name}.tflite`)),
  );
  assert.deepEqual(bytes(Uint8ClampedArray.of(1, 255)).data, Uint8Array.of(1, 255));
  assert.deepEqual(wide([-3, 2n ** 62n]).data, BigInt64Array.of(-3n, 2n ** 62n));
  assert.deepEqual(flags([true, false]).data, Uint8Array.of(1, 0));
  assert.deepEqual(reals([Number.NaN, 0.1]).data, Float32Array.of(Number.NaN, 0.1));
  for (const [model, item] of [
    [bytes, 256],
    [bytes, -1],
    [bytes, 0.5],
    [wide, 2n ** 63n],
    [flags, 2],
    [reals, 1e39],
  ]) {
    assert.throws(() => model([0, item]), /cannot hold/);
  }
  assert.throws(() => bytes(Int8Array.of(1, 2)), /not converted/);
  assert.throws(() => reals(Float64Array.of(1, 2)), /not converted/);
  assert.throws(() => reals(["1", "2"]), /but got a string/);
  assert.throws(() => reals([[1], [2]]), /nested lists/);
});

test("strings go in as text or bytes, and come back as bytes", async () => {
  const { data } = (await load("string.tflite"))(["紅雀\0é", Uint8Array.of(255)]);
  assert.deepEqual(data, [new TextEncoder().encode("紅雀\0é"), Uint8Array.of(255)]);
});

test("errors name their cause", async () => {
  await assert.rejects(load(new Uint8Array(100)), RedpollError);
  await assert.rejects(load(new Uint8Array(0), { threads: 2 }), RedpollError);
  await assert.rejects(load("absent.tflite"), /ENOENT/);
  await assert.rejects(load(new Response("", { status: 404 })), /status 404/);
  await assert.rejects(
    load("custom.tflite"),
    (e) => e instanceof UnsupportedError && /Absent/.test(e),
  );
  await assert.rejects(load("digits.tflite", { thread: 2 }), /no option "thread"/);
  await assert.rejects(load("digits.tflite", { threads: 0 }), /from 1 to 256/);
  await assert.rejects(load("digits.tflite", { limits: { nodes: 1 } }), /limit/);
  const endless = await load("endless.tflite", { limits: { milliseconds: 50 } });
  assert.throws(() => endless(0), /50/);
  endless.dispose();
  assert.throws(() => endless(0), /disposed of/);
});
