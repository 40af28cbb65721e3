// node model_server.mjs PACKAGE MODEL THREADS
//
// model_server.c, for the npm package. It goes below the package's `load`, which has no way to run
// the main graph of a model that has signatures.

import { readFileSync, readSync, writeSync } from "node:fs";
import { pathToFileURL } from "node:url";

const TFLITE_TYPES = (
  "none float32 int32 uint8 int64 string bool int16 complex64 int8 float16 float64 complex128 " +
  "uint64 resource variant uint32 uint16"
).split(" ");

const [folder, path, threads] = process.argv.slice(2);
const part = (name) => import(pathToFileURL(`${folder}/${name}.js`));
const { Native } = await part("native");
const { Runner } = await part("runner");
const { decode } = await part("values");
const { RedpollError } = await part("errors");

/** Starting a worker makes the pipes non-blocking. */
function patiently(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
    }
  }
}

function receive(size) {
  const bytes = new Uint8Array(size);
  for (let done = 0; done < size; ) {
    const count = patiently(() => readSync(0, bytes, done, size - done));
    if (!count) process.exit(0);
    done += count;
  }
  return bytes;
}

function send(array) {
  const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
  for (let done = 0; done < bytes.length; ) done += patiently(() => writeSync(1, bytes, done));
}

const receiveNumber = () => new Int32Array(receive(4).buffer)[0];

function pack(strings) {
  const offsets = [4 * (strings.length + 2)];
  for (const each of strings) offsets.push(offsets.at(-1) + each.length);
  return Buffer.concat([
    Buffer.from(Int32Array.from([strings.length, ...offsets]).buffer),
    ...strings,
  ]);
}

function serve(runner) {
  const count = receiveNumber();
  const inputs = [...runner.inputs()].slice(0, count).map(([name, { type }]) => {
    const shape = Array.from({ length: receiveNumber() }, receiveNumber);
    runner.resize({ [name]: shape });
    return decode(receive(receiveNumber()), shape, type, name);
  });
  const result = runner.call(inputs);
  const outputs = runner.outputs();
  send(Int32Array.of(outputs.size));
  for (const [name, { type }] of outputs) {
    const { data, shape } = outputs.size === 1 ? result : result[name];
    const bytes = type === "string" ? pack(data) : data;
    send(Int32Array.of(TFLITE_TYPES.indexOf(type), shape.length, ...shape, bytes.byteLength));
    send(bytes);
  }
}

try {
  const native = await Native.start(Number(threads));
  const { c, scratch } = native;
  const bytes = readFileSync(path);
  const limits = native.copy(new Uint8Array(6 * 8));
  const model = native.handle(c._js_open(native.copy(bytes), bytes.length, limits, scratch));
  const interpreter = native.handle(c._js_create(model, Number(threads), scratch));
  const runner = new Runner(native, model, interpreter, -1);
  for (;;) serve(runner);
} catch (error) {
  console.error(error);
  process.exit(error instanceof RedpollError ? 1 : 2);
}
