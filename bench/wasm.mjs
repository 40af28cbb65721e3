// node bench/wasm.mjs MODEL...
//
// Times the npm package on one thread, in turns with build/redpoll held to 128-bit vectors, and
// gives the fastest call of each. Run `make` and `make dist TARGETS=wasm` first.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { load } from "../build/dist/web/redpoll/index.js";

const ROUNDS = 6;
const SECONDS = 0.5;
const COMMAND = fileURLToPath(new URL("../build/redpoll", import.meta.url));
const ARRAYS = { float32: Float32Array, int8: Int8Array, uint8: Uint8Array };

function timeNative(path) {
  const env = { ...process.env, REDPOLL_ISA: process.arch === "x64" ? "sse4" : "neon" };
  const report = execFileSync(COMMAND, ["bench", path, "--seconds", `${SECONDS}`], { env });
  return Number(/^fastest +([\d.]+) ms/m.exec(report)[1]);
}

function timeModule(model, inputs) {
  let fastest = Infinity;
  for (const end = performance.now() + 1000 * SECONDS; performance.now() < end; ) {
    const began = performance.now();
    model(...inputs);
    fastest = Math.min(fastest, performance.now() - began);
  }
  return fastest;
}

for (const path of process.argv.slice(2)) {
  const model = await load(path);
  const inputs = [...model.inputs().values()].map(({ type, shape }) =>
    ARRAYS[type].from(
      { length: shape.reduce((a, b) => a * b, 1) },
      () => Math.random() * (type === "float32" ? 1 : 256),
    ),
  );
  const rounds = Array.from({ length: ROUNDS }, () => [
    timeModule(model, inputs),
    timeNative(path),
  ]);
  const [ours, native] = [0, 1].map((side) => Math.min(...rounds.map((each) => each[side])));
  console.log(
    `${path}: ${ours.toFixed(2)} ms, ${(ours / native).toFixed(2)} times native's ${native.toFixed(2)}`,
  );
  model.dispose();
}
