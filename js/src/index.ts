/**
 * Runs TensorFlow Lite (LiteRT) models.
 *
 *     const model = await load("model.tflite");
 *     const { data, shape } = model(pixels);
 */

import { listed } from "./errors.js";
import { Native } from "./native.js";
import { Runner, type TensorInfo } from "./runner.js";
import { readSource, type Source } from "./source.js";
import type { Tensor, Value } from "./values.js";

export { RedpollError, UnsupportedError } from "./errors.js";
export type { Elements, Numbers } from "./values.js";
export type { Source, Tensor, TensorInfo, Value };

const LIMIT_NAMES = ["memoryBytes", "milliseconds", "tensors", "nodes", "rank", "nesting"] as const;
const MAX_THREADS = 256;

export interface LoadOptions {
  /** The caller's included. A page gets more than one only if it is cross-origin isolated. */
  threads?: number;
  /** Caps what the model may take. `milliseconds` is for one call. */
  limits?: Partial<Record<(typeof LIMIT_NAMES)[number], number>>;
}

/** A way into a model. */
export interface Signature {
  /**
   * Runs on inputs given by position, or by name in one object, and blocks until it is done.
   * Returns a new tensor, or an object of them by name unless there is exactly one.
   */
  <Result extends Tensor | Record<string, Tensor> = Tensor>(
    ...inputs: Value[] | [Record<string, Value>]
  ): Result;
  /** By name, in the order of positional arguments. */
  inputs(): Map<string, TensorInfo>;
  /** By name. A result's shape follows from the inputs. */
  outputs(): Map<string, TensorInfo>;
  /** Gives inputs, by name, other shapes than the file declares. A dimension of -1 is free. */
  resize(shapes: Record<string, readonly number[]>): void;
}

/** It is itself its only signature, or else "serving_default", or the main graph if it has none. */
export interface Model extends Signature {
  readonly signatures: readonly string[];
  /** The number that a call really uses. */
  readonly threads: number;
  signature(name: string): Signature;
  /** Puts the model's variables and hash tables back as they were when it was loaded. */
  reset(): void;
  /** Gives back its memory and threads now, instead of when it is garbage. */
  dispose(): void;
}

function refuseUnknown(given: object, known: readonly string[], what: string): void {
  const unknown = Object.keys(given).filter((name) => !known.includes(name));
  if (unknown.length) {
    throw new TypeError(`there is no ${what} ${listed(unknown)}, only ${listed(known)}`);
  }
}

function chooseThreads(wanted: number): number {
  if (!Number.isInteger(wanted) || wanted < 1 || wanted > MAX_THREADS) {
    throw new RangeError(`threads is ${wanted}, but must be from 1 to ${MAX_THREADS}`);
  }
  if (globalThis.crossOriginIsolated === false) return 1;
  return Math.min(wanted, globalThis.navigator?.hardwareConcurrency ?? wanted);
}

function encodeLimits(limits: NonNullable<LoadOptions["limits"]>): Uint8Array {
  refuseUnknown(limits, LIMIT_NAMES, "limit");
  const values = BigUint64Array.from(LIMIT_NAMES, (name) => {
    const value = limits[name];
    if (value === undefined || (Number.isSafeInteger(value) && value > 0))
      return BigInt(value ?? 0);
    throw new RangeError(`the limit ${name} is ${value}, which is out of range`);
  });
  return new Uint8Array(values.buffer);
}

function callable(runner: () => Runner): Signature {
  return Object.assign(<Result>(...inputs: unknown[]) => runner().call(inputs) as Result, {
    inputs: () => runner().inputs(),
    outputs: () => runner().outputs(),
    resize: (shapes: Record<string, readonly number[]>) => runner().resize(shapes),
  });
}

// Workers keep an instance alive, so they are ended once nothing can call it any more.
const abandoned = new FinalizationRegistry<Native>((native) => native.stop());

function open(native: Native, bytes: Uint8Array, limits: Uint8Array, threads: number): Model {
  const model = native.handle(
    native.c._js_open(native.copy(bytes), bytes.length, native.copy(limits), native.scratch),
  );
  const interpreter = native.handle(native.c._js_create(model, threads, native.scratch));
  const signatures = Array.from({ length: native.c._rp_model_signature_count(model) }, (_, index) =>
    native.text(native.c._rp_model_signature_name(model, index)),
  );
  const runners = new Map<number, Runner>();
  abandoned.register(runners, native);

  function runner(name: string | undefined): Runner {
    const index = name === undefined ? -1 : signatures.indexOf(name);
    if (name !== undefined && index < 0) {
      throw new RangeError(
        `the model has no signature ${listed([name])}, only ${listed(signatures)}`,
      );
    }
    const found = runners.get(index) ?? new Runner(native, model, interpreter, index);
    runners.set(index, found);
    return found;
  }

  const usual = signatures.length > 1 ? "serving_default" : signatures.at(0);
  if (signatures.length <= 1) runner(usual);
  return Object.assign(
    callable(() => runner(usual)),
    {
      signatures: Object.freeze([...signatures]),
      threads,
      signature(name: string): Signature {
        runner(name);
        return callable(() => runner(name));
      },
      reset: () => native.c._rp_interpreter_reset(interpreter),
      dispose: () => native.stop(),
    },
  );
}

/** Loads a .tflite model. */
export async function load(source: Source, options: LoadOptions = {}): Promise<Model> {
  refuseUnknown(options, ["threads", "limits"], "option");
  const threads = chooseThreads(options.threads ?? 1);
  const limits = encodeLimits(options.limits ?? {});
  const bytes = await readSource(source);
  const native = await Native.start(threads);
  try {
    return open(native, bytes, limits, threads);
  } catch (error) {
    native.stop();
    throw error;
  }
}
