// What a task gives: the command's JSON, with typed arrays for what is large.

import { RedpollError } from "./errors.js";
import type { Native } from "./native.js";
import { decode, type Tensor } from "./values.js";

export const KINDS = [
  "tensor",
  "classes",
  "detections",
  "mask",
  "landmarks",
  "embedding",
  "picture",
] as const;
export type Kind = (typeof KINDS)[number];
export type Point = [x: number, y: number, z: number];
type Box = [left: number, top: number, right: number, bottom: number];

/** RGBA, as in an ImageData. */
export interface Pixels {
  data: Uint8ClampedArray | Uint8Array;
  width: number;
  height: number;
}

/** A class, an object, or a set of landmarks. Places are in the picture's pixels. */
export interface Result {
  class: number;
  label: string | null;
  /** In a mask, the class's share of the picture. */
  score: number;
  box?: Box;
  points?: Point[];
  visibility?: number[];
  worldPoints?: Point[];
  blendshapes?: Record<string, number>;
  /** The object's own pixels: runs outside and inside it in turn, along the rows of its box. */
  mask?: { box: Box; runs: number[] };
  /** For a sound, the highest score of any window, and the second at which that starts. */
  peak?: number;
  peakTime?: number;
}

export interface Answer {
  kind: Kind;
  name: string;
  /** The best first. */
  results: Result[];
  /** The pairs of points that a skeleton joins. */
  edges?: [number, number][];
  /** Each pixel's class, at the model's size. It stretches over the whole picture. */
  mask?: Tensor<Uint16Array>;
  confidences?: Tensor<Float32Array>;
  embedding?: Float32Array;
  picture?: Pixels;
  tensor?: Tensor;
  /** The answers of the model's other outputs. */
  others: Answer[];
}

interface Written {
  kind: Kind;
  name: string;
  width: number;
  height: number;
  results?: (Result & { share?: number; world_points?: Point[]; peak_time?: number })[];
}

function withAlpha(rgb: Uint8Array): Uint8ClampedArray {
  const data = new Uint8ClampedArray((rgb.length / 3) * 4).fill(255);
  for (let from = 0, to = 0; from < rgb.length; from++, to += from % 3 ? 1 : 2)
    data[to] = rgb[from];
  return data;
}

function complete(native: Native, task: number, written: Written, index: number): Answer {
  const { kind, name, width, height } = written;
  const [tensor, edges, edgeCount, classes, confidences, pixels, embedding, length] = native.words(
    native.c._js_answer_arrays(task, index),
    8,
  );
  const copy = (address: number, size: number) => native.bytes(address, size).slice().buffer;
  const results = (written.results ?? []).map(({ share, world_points, peak_time, ...rest }) => ({
    ...rest,
    ...(share !== undefined && { score: share }),
    ...(world_points && { worldPoints: world_points }),
    ...(peak_time !== undefined && { peakTime: peak_time }),
  }));
  const answer: Answer = { kind, name, results, others: [] };
  const pairs = native.words(edges, 2 * edgeCount);
  if (edgeCount)
    answer.edges = Array.from({ length: edgeCount }, (_, i) => [pairs[2 * i], pairs[2 * i + 1]]);
  if (classes)
    answer.mask = {
      data: new Uint16Array(copy(classes, 2 * width * height)),
      shape: [height, width],
    };
  if (confidences) {
    answer.confidences = {
      data: new Float32Array(copy(confidences, 4 * width * height * length)),
      shape: [height, width, length],
    };
  }
  if (pixels)
    answer.picture = { data: withAlpha(native.bytes(pixels, 3 * width * height)), width, height };
  if (embedding) answer.embedding = new Float32Array(copy(embedding, 4 * length));
  if (kind === "tensor") {
    const { c } = native;
    const bytes = native.bytes(c._js_data(tensor), c._js_bytes(tensor));
    answer.tensor = decode(
      bytes,
      native.shape(c._js_shape(tensor)),
      native.text(c._rp_type_name(c._js_type(tensor))),
      `output ${name}`,
    );
  }
  return answer;
}

/** The first answer that is no mere tensor, with the rest as its `others`. */
export function readAnswers(native: Native, task: number): Answer {
  const text = native.c._js_answers(task);
  if (!text) throw new RedpollError("out of memory");
  const written: Written[] = JSON.parse(native.text(text));
  const answers = written.map((each, index) => complete(native, task, each, index));
  const first = answers.find(({ kind }) => kind !== "tensor") ?? answers.at(0);
  if (!first) throw new RedpollError("the model has no outputs");
  return { ...first, others: answers.filter((each) => each !== first) };
}
