// One signature of a model.

import { listed } from "./errors.js";
import type { Native } from "./native.js";
import { checkShape, chooseShape, FREE } from "./shapes.js";
import { decode, type Elements, encode, type Tensor, type Value } from "./values.js";

/** real = scale * (stored - zeroPoint), unless the scale is 0. */
export interface TensorInfo {
  type: string;
  shape: number[];
  /** For an input: -1 where a dimension is free. */
  shapeSignature?: number[];
  scale: number;
  zeroPoint: number;
}

interface End {
  name: string;
  view: number;
  type: string;
}

export class Runner {
  readonly #native: Native;
  readonly #handle: number;
  readonly #inputs: End[];
  readonly #outputs: End[];
  readonly #allowed: number[][];

  /** Signature -1 is the main graph. */
  constructor(native: Native, model: number, interpreter: number, signature: number) {
    const { c, scratch } = native;
    const name = c._rp_model_signature_name(model, signature);
    this.#native = native;
    this.#handle = native.handle(c._rp_interpreter_runner(interpreter, name, scratch));
    this.#inputs = this.#list("input");
    this.#outputs = this.#list("output");
    this.#allowed = this.#inputs.map((_, index) => {
      native.check(c._js_declared_shape(model, signature, index, scratch));
      return native.shape(scratch);
    });
  }

  #list(side: "input" | "output"): End[] {
    const native = this.#native;
    const taken = new Set<string>();
    return Array.from(
      { length: native.c[`_rp_runner_${side}_count`](this.#handle) },
      (_, index) => {
        let name = native.text(native.c[`_rp_runner_${side}_name`](this.#handle, index));
        while (taken.has(name)) name += `#${index}`;
        taken.add(name);
        const view = native.c[`_rp_runner_${side}`](this.#handle, index);
        return { name, view, type: native.text(native.c._rp_type_name(native.c._js_type(view))) };
      },
    );
  }

  #shape({ view }: End): number[] {
    return this.#native.shape(this.#native.c._js_shape(view));
  }

  #memory({ view }: End): Uint8Array {
    const { c } = this.#native;
    return this.#native.bytes(c._js_data(view), c._js_bytes(view));
  }

  #describe(end: End): TensorInfo {
    const { c } = this.#native;
    return {
      type: end.type,
      shape: this.#shape(end),
      scale: c._js_scale(end.view),
      zeroPoint: c._js_zero_point(end.view),
    };
  }

  inputs(): Map<string, TensorInfo> {
    return new Map(
      this.#inputs.map((end, index) => {
        const info = this.#describe(end);
        const shapeSignature = [...this.#allowed[index]];
        const shape = shapeSignature.map((dim, axis) =>
          dim === FREE ? (info.shape[axis] ?? 1) : dim,
        );
        return [end.name, { ...info, shape, shapeSignature }];
      }),
    );
  }

  outputs(): Map<string, TensorInfo> {
    return new Map(this.#outputs.map((end) => [end.name, this.#describe(end)]));
  }

  #position(name: string): number {
    const index = this.#inputs.findIndex((end) => end.name === name);
    if (index >= 0) return index;
    throw new TypeError(`there is no input ${listed([name])}; the model takes ${this.#names()}`);
  }

  #names(): string {
    return listed(this.#inputs.map((end) => end.name));
  }

  resize(shapes: Record<string, readonly number[]>): void {
    const asked = Object.entries(shapes).map(([name, shape]) => {
      checkShape(shape, FREE, `input ${listed([name])}`);
      return { index: this.#position(name), shape };
    });
    for (const { index, shape } of asked) this.#allowed[index] = [...shape];
  }

  /** A value for each input, from the arguments of a call. */
  #match(given: readonly unknown[]): Value[] {
    const [first] = given;
    let values = given;
    if (given.length === 1 && isRecord(first) && !hasShape(first)) {
      const named = new Array<unknown>(this.#inputs.length);
      for (const [name, value] of Object.entries(first)) named[this.#position(name)] = value;
      values = named;
    }
    if (values.length > this.#inputs.length) {
      throw new TypeError(`got ${values.length} inputs, but the model takes ${this.#names()}`);
    }
    const missing = this.#inputs.filter((_, index) => values[index] === undefined);
    if (missing.length) {
      throw new TypeError(`no value is given for ${listed(missing.map((end) => end.name))}`);
    }
    return values as Value[];
  }

  #setStrings(index: number, strings: Uint8Array[]): void {
    const native = this.#native;
    const list = native.allocate(strings.reduce((sum, each) => sum + 8 + each.length, 0));
    let next = list + 8 * strings.length;
    for (const [i, each] of strings.entries()) {
      native.words(list + 8 * i, 2).set([next, each.length]);
      native.bytes(next, each.length).set(each);
      next += each.length;
    }
    const status = native.c._rp_runner_set_strings(this.#handle, index, list, strings.length);
    native.c._free(list);
    native.check(status);
  }

  /** Nothing changes in the model until every value has been accepted. */
  call(given: readonly unknown[]): Tensor | Record<string, Tensor> {
    const native = this.#native;
    const { c, scratch } = native;
    const feeds = this.#match(given).map((value, index) => {
      const end = this.#inputs[index];
      const what = `input ${listed([end.name])}`;
      const { data, shape } = hasShape(value) ? value : { data: value, shape: undefined };
      const [count, bytes] = encode(data, end.type, what);
      return { end, index, bytes, shape: chooseShape(count, shape, this.#allowed[index], what) };
    });
    for (const { end, index, bytes, shape } of feeds) {
      if (`${shape}` !== `${this.#shape(end)}`) {
        native.words(scratch, shape.length + 1).set([shape.length, ...shape]);
        native.check(c._rp_runner_resize(this.#handle, index, scratch));
      }
      if (Array.isArray(bytes)) this.#setStrings(index, bytes);
    }
    native.check(c._rp_runner_prepare(this.#handle));
    for (const { end, bytes } of feeds) {
      if (!Array.isArray(bytes)) this.#memory(end).set(bytes);
    }
    native.check(c._rp_runner_invoke(this.#handle));
    const results = this.#outputs.map((end): [string, Tensor] => [
      end.name,
      decode(this.#memory(end), this.#shape(end), end.type, `output ${listed([end.name])}`),
    ]);
    return results.length === 1 ? results[0][1] : Object.fromEntries(results);
  }
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === "[object Object]";
}

/** A model whose inputs are named "data" and "shape" takes both by position. */
function hasShape(value: unknown): value is { data: Elements; shape: readonly number[] } {
  return isRecord(value) && "data" in value && Array.isArray(value.shape);
}
