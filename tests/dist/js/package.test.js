// test_web.py puts this beside the installed package and the models.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { chat, load, RedpollError, task, UnsupportedError } from "redpoll";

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

const face = { data: readFileSync("face.rgba"), width: 400, height: 400 };
const quiet = { onAssumption() {} };

test("a task gives the command's landmarks, and tracks them", async () => {
  const [wanted] = JSON.parse(readFileSync("face.json", "utf8")).results;
  for (const threads of [1, 2]) {
    const faces = await task("face.task", { threads });
    const { kind, results, edges } = faces(face);
    assert.deepEqual([kind, results.length, edges[0]], ["landmarks", 1, [10, 338]]);
    const far = ({ points }) =>
      Math.max(...points.flat().map((x, i) => Math.abs(x - wanted.points[(i / 3) | 0][i % 3])));
    assert.ok(far(results[0]) < 0.1);
    const tracked = [0, 0.04].map((time) => far(faces(face, { time }).results[0]));
    assert.ok(tracked[0] < 0.1 && tracked[1] > 0.1 && tracked[1] < 10);
    faces.dispose();
  }
});

test("a task gives masks, pictures, embeddings and a sound's classes", async () => {
  const { mask, confidences } = (await task("selfie.tflite", { confidences: true }))(face);
  assert.deepEqual([mask.data[128 * 256 + 118], mask.data[20 * 256 + 10]], [1, 0]);
  assert.ok(confidences.data[128 * 256 + 118] > 0.9);
  const { picture } = (await task("larger.tflite", quiet))(face);
  assert.ok(picture.data.every((x, i) => i % 4 < 3 || x === 255));
  assert.ok(Math.abs(picture.data[4 * (400 * 200 + 185)] - face.data[4 * (400 * 200 + 185)]) < 10);
  const embed = await task("words.tflite");
  const [birds, more, cars] = ["finch sings", "sparrow nest", "truck brake"].map((text) =>
    embed(text),
  );
  assert.ok(embed.similarity(birds, more) > 0.9 && embed.similarity(birds, cars) < 0.2);
  const listen = await task("sound.tflite", { sampleRate: 8000, labels: [..."abcd"], top: 1 });
  const samples = Float32Array.of(0, 0.25, 0, 0, 0, 0.75, 0, 0);
  assert.deepEqual(listen({ samples, sampleRate: 8000 }).results, [
    { class: 1, label: "b", score: 0.5, peak: 0.75, peakTime: 0.0005 },
  ]);
});

test("a task names what is wrong", async () => {
  await assert.rejects(task("digits.tflite", { top: 0 }), /top is 0/);
  await assert.rejects(task("digits.tflite", { treshold: 1 }), /no option "treshold"/);
  const digits = await task("digits.tflite", { sampleRate: 8000, ...quiet });
  assert.throws(() => digits({ ...face, width: 3 }), /four bytes for each pixel/);
  assert.throws(() => digits(face), /sampleRate has no effect/);
});

test("a conversation has the tokens of Transformers", async () => {
  const talk = await chat("tiny.litertlm", { maxTokens: 12, logprobs: 1, threads: 2 });
  for (const { user, prompt, tokens, text, scores } of JSON.parse(readFileSync("turns.json"))) {
    const reply = talk.send(user);
    assert.deepEqual([reply.prompt, await reply.text()], [prompt, text]);
    const steps = reply.steps.filter((step) => "token" in step);
    assert.deepEqual(
      steps.map((step) => step.alternatives[0][0]),
      tokens,
    );
    assert.ok(steps.every((step, i) => Math.abs(step.logprob - scores[i]) < 1e-4));
  }
  assert.throws(() => talk.send("long ".repeat(300)), /the context holds 256/);
  assert.throws(() => talk.send("?", { topK: 0.5 }), RangeError);
  assert.equal(talk.messages.length, 6);
  const reply = talk.generate([1, 9], { temperature: 1, seed: 5, stop: "x" });
  reply.cancel();
  assert.deepEqual([await reply.text(), reply.finish], ["", "cancelled"]);
  talk.dispose();
});
