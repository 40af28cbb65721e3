// From a picture, a sound or a text to the answer, through the task library.

import { type Answer, KINDS, type Kind, type Pixels, readAnswers } from "./answers.js";
import { listed } from "./errors.js";
import { abandoned, Native } from "./native.js";
import { chooseThreads, encodeLimits, type LoadOptions, refuseUnknown } from "./options.js";
import { readSource, type Source } from "./source.js";

/** A file in any syntax that docs/tasks.md lists, or the names themselves. */
export type NameList = Source | readonly string[];

/** Pixels or, in a browser, an image, a video, a canvas or a bitmap. */
export type Picture = Pixels | CanvasImageSource;

export interface Sound {
  /** From -1 to 1, with the channels interleaved. */
  samples: Float32Array;
  sampleRate: number;
  channels?: number;
}

/** These override the model's metadata, and one that can have no effect is an error. */
export interface TaskOptions extends LoadOptions {
  signature?: string;
  kind?: Kind;
  labels?: NameList;
  locale?: string;
  vocabulary?: NameList;
  /** The model gets (pixel - mean) / std. */
  mean?: number | readonly number[];
  std?: number | readonly number[];
  size?: readonly [width: number, height: number];
  /** The rate that the model was trained on. */
  sampleRate?: number;
  top?: number;
  threshold?: number;
  /** Black and white, in a picture that comes out. */
  outputRange?: readonly [number, number];
  blendshapes?: boolean;
  confidences?: boolean;
  /** Gets each thing that the task had to assume. By default that is console.warn. */
  onAssumption?: (text: string) => void;
}

export interface Task {
  /** Blocks until it is done. With a `time` in seconds a picture is a frame, and landmarks are tracked. */
  (input: Picture | Sound | string, options?: { time?: number }): Answer;
  /** The cosine of two embeddings. */
  similarity(first: Answer, second: Answer): number;
  readonly threads: number;
  /** Gives back its memory and threads now, instead of when it is garbage. */
  dispose(): void;
}

const COUNTS = ["size", "sampleRate", "top"] as const;
const REALS = ["mean", "std", "threshold", "outputRange"] as const;
const OTHERS =
  "threads limits signature kind labels locale vocabulary blendshapes confidences onAssumption".split(
    " ",
  );
const MODELS_IN_A_BUNDLE = 3;
const isBundle = (bytes: Uint8Array) => String.fromCharCode(...bytes.subarray(4, 8)) !== "TFL3";
const utf8 = (text: string) => new TextEncoder().encode(text);
const isCount = (value: number) => Number.isInteger(value) && value > 0 && value < 2 ** 31;

async function readNames(
  given: NameList | undefined,
  what: string,
): Promise<[Uint8Array | undefined, string | undefined]> {
  if (given === undefined) return [undefined, undefined];
  if (Array.isArray(given)) return [utf8(JSON.stringify(given)), `${what}.json`];
  const name =
    typeof given === "string" || given instanceof URL ? String(given) : Reflect.get(given, "name");
  return [await readSource(given as Source), name];
}

function checkedChoices(options: TaskOptions): Record<string, unknown> {
  refuseUnknown(options, [...COUNTS, ...REALS, ...OTHERS], "option");
  const { signature, locale, blendshapes, confidences, size, sampleRate, top } = options;
  const kind = options.kind === undefined ? 0 : KINDS.indexOf(options.kind) + 1;
  if (options.kind !== undefined && !kind)
    throw new RangeError(`there is no kind ${listed([options.kind])}, only ${listed(KINDS)}`);
  const numbers = (name: (typeof COUNTS | typeof REALS)[number]) => [options[name] ?? []].flat();
  const wrong =
    COUNTS.find((name) => !numbers(name).every(isCount)) ??
    REALS.find((name) => !numbers(name).every(Number.isFinite));
  if (wrong) throw new RangeError(`${wrong} is ${options[wrong]}, which is out of range`);
  const reals = Object.fromEntries(REALS.map((name) => [name, numbers(name)]));
  return { signature, locale, blendshapes, confidences, size, sampleRate, top, kind, ...reals };
}

let context: OffscreenCanvasRenderingContext2D | null | undefined;

function pixelsOf(picture: Picture): Pixels {
  if ("data" in picture) return picture;
  const side = (...names: string[]): number =>
    names.map((name) => Reflect.get(picture, name)).find(Boolean) ?? 0;
  const width = side("videoWidth", "naturalWidth", "displayWidth", "width");
  const height = side("videoHeight", "naturalHeight", "displayHeight", "height");
  if (!width || !height)
    throw new TypeError("a task takes a picture that has loaded, a sound or a text");
  context ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!context) throw new TypeError("this browser cannot draw a picture off screen");
  Object.assign(context.canvas, { width, height });
  context.drawImage(picture, 0, 0);
  return context.getImageData(0, 0, width, height);
}

/** Lends the module a copy of an array. */
function withCopy<T>(native: Native, array: ArrayBufferView, use: (address: number) => T): T {
  const address = native.copy(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
  try {
    return use(address);
  } finally {
    native.c._free(address);
  }
}

function run(
  native: Native,
  handle: number,
  input: Picture | Sound | string,
  time: number,
): number {
  const { c } = native;
  if (typeof input === "string") {
    const text = utf8(input);
    return (
      withCopy(native, text, (at) => c._js_set_text(handle, at, text.length)) ||
      c._rp_task_run(handle)
    );
  }
  if ("samples" in input) {
    const { samples, sampleRate, channels = 1 } = input;
    if (
      samples[Symbol.toStringTag] !== "Float32Array" ||
      ![sampleRate, channels].every(isCount) ||
      samples.length % channels
    ) {
      throw new TypeError("a sound has samples in a Float32Array, a sampleRate, and whole frames");
    }
    return withCopy(native, samples, (at) =>
      c._js_run_sound(handle, at, samples.length / channels, channels, sampleRate),
    );
  }
  const { data, width, height } = pixelsOf(input);
  if (
    ![width, height].every(isCount) ||
    data.byteLength !== 4 * width * height ||
    data.length !== data.byteLength
  ) {
    throw new TypeError(`a picture of ${width} x ${height} must have four bytes for each pixel`);
  }
  return withCopy(
    native,
    data,
    (at) => c._js_set_picture(handle, at, width, height, time) || c._rp_task_run(handle),
  );
}

function makeTask(
  native: Native,
  handle: number,
  threads: number,
  report: (text: string) => void,
): Task {
  const state = { native };
  abandoned.register(state, native);
  const tell = () => {
    for (const note of state.native.text(native.c._js_take_notes()).split("\n"))
      if (note) report(note);
  };
  tell();
  const call = (input: Picture | Sound | string, { time = Number.NaN } = {}) => {
    const status = run(native, handle, input, time);
    tell();
    native.check(status);
    return readAnswers(native, handle);
  };
  return Object.assign(call, {
    threads,
    dispose: () => native.stop(),
    similarity({ embedding: first }: Answer, { embedding: second }: Answer): number {
      if (!first || first.length !== second?.length)
        throw new TypeError("similarity is for two embeddings of one length");
      return withCopy(native, first, (a) =>
        withCopy(native, second, (b) => native.c._rp_similarity(a, b, first.length)),
      );
    },
  });
}

/** Opens a .tflite model or a .task bundle that takes one picture, sound or text. */
export async function task(source: Source, options: TaskOptions = {}): Promise<Task> {
  const choices = checkedChoices(options);
  const threads = chooseThreads(options.threads ?? 1);
  const limits = encodeLimits(options.limits ?? {});
  const [bytes, [labels, labelsName], [vocabulary, vocabularyName]] = await Promise.all([
    readSource(source),
    readNames(options.labels, "labels"),
    readNames(options.vocabulary, "vocabulary"),
  ]);
  const sizes = { labelsSize: labels?.length, vocabularySize: vocabulary?.length };
  const text = utf8(
    `${JSON.stringify({ ...choices, ...sizes, threads, labelsName, vocabularyName })}\0`,
  );
  const native = await Native.start(threads, isBundle(bytes) ? MODELS_IN_A_BUNDLE : 1);
  try {
    const [model, ...rest] = [bytes, limits, text, labels, vocabulary].map((each) =>
      each ? native.copy(each) : 0,
    );
    const handle = native.handle(
      native.c._js_open_task(
        model,
        bytes.length,
        rest[0],
        rest[1],
        rest[2],
        rest[3],
        native.scratch,
      ),
    );
    return makeTask(native, handle, threads, options.onAssumption ?? console.warn);
  } catch (error) {
    native.stop();
    throw error;
  }
}
