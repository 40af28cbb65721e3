// The options that models and tasks share.

import { listed } from "./errors.js";

const LIMIT_NAMES = ["memoryBytes", "milliseconds", "tensors", "nodes", "rank", "nesting"] as const;
const MAX_THREADS = 256;

export interface LoadOptions {
  /** The caller's included. A page gets more than one only if it is cross-origin isolated. */
  threads?: number;
  /** Caps what the model may take. `milliseconds` is for one call. */
  limits?: Partial<Record<(typeof LIMIT_NAMES)[number], number>>;
}

export function refuseUnknown(given: object, known: readonly string[], what: string): void {
  const unknown = Object.keys(given).filter((name) => !known.includes(name));
  if (unknown.length) {
    throw new TypeError(`there is no ${what} ${listed(unknown)}, only ${listed(known)}`);
  }
}

export function chooseThreads(wanted: number): number {
  if (!Number.isInteger(wanted) || wanted < 1 || wanted > MAX_THREADS) {
    throw new RangeError(`threads is ${wanted}, but must be from 1 to ${MAX_THREADS}`);
  }
  if (globalThis.crossOriginIsolated === false) return 1;
  return Math.min(wanted, globalThis.navigator?.hardwareConcurrency ?? wanted);
}

export function encodeLimits(limits: NonNullable<LoadOptions["limits"]>): Uint8Array {
  refuseUnknown(limits, LIMIT_NAMES, "limit");
  const values = BigUint64Array.from(LIMIT_NAMES, (name) => {
    const value = limits[name];
    if (value === undefined || (Number.isSafeInteger(value) && value > 0))
      return BigInt(value ?? 0);
    throw new RangeError(`the limit ${name} is ${value}, which is out of range`);
  });
  return new Uint8Array(values.buffer);
}
