// Turns what a caller gives into a tensor's elements, and a tensor's bytes into an array.

import { UnsupportedError } from "./errors.js";

export type Numbers =
  | Float32Array
  | Float64Array
  | Int8Array
  | Int16Array
  | Int32Array
  | BigInt64Array
  | Uint8Array
  | Uint16Array
  | Uint32Array
  | BigUint64Array;

/** Row-major. A float16 is its bits, a complex number is two reals, and a string is its bytes. */
export interface Tensor<Data = Numbers | Uint8Array[]> {
  data: Data;
  shape: number[];
}

type Item = number | bigint | boolean | string;

/** A typed array must have the input's type. Plain items are converted if they fit. */
export type Elements = Numbers | Uint8ClampedArray | Item | readonly (Item | Uint8Array)[];

/** Elements alone take their input's shape, of which one dimension may be free. */
export type Value = Elements | { data: Elements; shape: readonly number[] };

type ArrayType = { new (from: ArrayBuffer | number): Numbers; name: string };

const ARRAY_TYPES: Record<string, ArrayType | undefined> = {
  float16: Uint16Array,
  float32: Float32Array,
  float64: Float64Array,
  complex64: Float32Array,
  complex128: Float64Array,
  bool: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
};

function arrayType(type: string, what: string): ArrayType {
  const found = ARRAY_TYPES[type];
  if (!found) throw new UnsupportedError(`${what} is ${type}, for which JavaScript has no array`);
  return found;
}

/** An integer must stay exact. Other numbers are rounded, but not to infinity. */
function fromItems(items: readonly unknown[], type: string, what: string): Numbers {
  if (type === "float16") throw new TypeError(`${what} takes float16, as a Uint16Array of bits`);
  const array = new (arrayType(type, what))(items.length);
  const isReal = array instanceof Float32Array || array instanceof Float64Array;
  for (const [index, item] of items.entries()) {
    if (typeof item !== "number" && typeof item !== "bigint" && typeof item !== "boolean") {
      const kind = Array.isArray(item) ? "nested lists; give {data, shape}" : `a ${typeof item}`;
      throw new TypeError(`${what} takes ${type}, but got ${kind}`);
    }
    const real = Number(item);
    const isWhole = Number.isInteger(real);
    array[index] = typeof array[index] === "bigint" ? BigInt(isWhole ? item : 0) : real;
    const fits = isReal
      ? Number.isFinite(array[index]) === Number.isFinite(real)
      : isWhole && BigInt(array[index]) === BigInt(item) && (type !== "bool" || real <= 1);
    if (!fits) throw new RangeError(`${what} takes ${type}, which cannot hold ${item}`);
  }
  return array;
}

function toStrings(items: readonly unknown[], what: string): Uint8Array[] {
  return Array.from(items, (item) => {
    if (item instanceof Uint8Array) return item;
    if (typeof item === "string") return new TextEncoder().encode(item);
    throw new TypeError(`${what} takes strings, but got a ${typeof item}`);
  });
}

/** The number of elements, and their bytes: in one piece, or in one for each string. */
export function encode(
  elements: Elements,
  type: string,
  what: string,
): [number, Uint8Array | Uint8Array[]] {
  const items: readonly unknown[] = Array.isArray(elements) ? elements : [elements];
  if (type === "string") return [items.length, toStrings(items, what)];
  const array = ArrayBuffer.isView(elements) ? elements : fromItems(items, type, what);
  // The tag, unlike instanceof, also knows an array from another frame.
  const given = array[Symbol.toStringTag].replace("Clamped", "");
  const wanted = arrayType(type, what).name;
  if (given !== wanted) {
    throw new TypeError(
      `${what} takes ${type} in a ${wanted}, but got a ${given}; typed arrays are not converted`,
    );
  }
  const count = array.length / (type.startsWith("complex") ? 2 : 1);
  return [count, new Uint8Array(array.buffer, array.byteOffset, array.byteLength)];
}

/** Copies the bytes. Strings are laid out as rp_tensor_string says. */
export function decode(bytes: Uint8Array, shape: number[], type: string, what: string): Tensor {
  const copy = bytes.slice();
  if (type !== "string") return { data: new (arrayType(type, what))(copy.buffer), shape };
  const count = shape.reduce((a, b) => a * b, 1);
  const offsets = count ? new Int32Array(copy.buffer, 4, count + 1) : [];
  return {
    data: Array.from({ length: count }, (_, i) => copy.subarray(offsets[i], offsets[i + 1])),
    shape,
  };
}
