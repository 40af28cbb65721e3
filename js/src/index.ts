/**
 * Runs TensorFlow Lite (LiteRT) models.
 *
 *     const model = await load("model.tflite");
 *     const { data, shape } = model(pixels);
 *     const { results } = (await task("yolo11n.tflite"))(image);
 */

import { listed } from "./errors.js";
import { abandoned, Native } from "./native.js";
import { chooseThreads, encodeLimits, type LoadOptions, refuseUnknown } from "./options.js";
import { Runner, type TensorInfo } from "./runner.js";
import { readSource, type Source } from "./source.js";
import type { Tensor, Value } from "./values.js";

export type { Answer, Kind, Pixels, Point, Result } from "./answers.js";
export { type Chat, type ChatOptions, chat } from "./chat.js";
export { RedpollError, UnsupportedError } from "./errors.js";
export type { Message, Prompt, Reply, ReplyOptions, Step } from "./reply.js";
export {
  type NameList,
  type Picture,
  type Sound,
  type Task,
  type TaskOptions,
  task,
} from "./task.js";
export type { Elements, Numbers } from "./values.js";
export type { LoadOptions, Source, Tensor, TensorInfo, Value };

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

function callable(runner: () => Runner): Signature {
  return Object.assign(<Result>(...inputs: unknown[]) => runner().call(inputs) as Result, {
    inputs: () => runner().inputs(),
    outputs: () => runner().outputs(),
    resize: (shapes: Record<string, readonly number[]>) => runner().resize(shapes),
  });
}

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
