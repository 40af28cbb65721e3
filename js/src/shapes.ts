// The shapes that an input takes: those that differ from its signature only where that is free.

import { MAX_RANK } from "./native.js";

export const FREE = -1;

const show = (shape: readonly number[]): string => `[${shape.join(", ")}]`;
const product = (shape: readonly number[]): number => shape.reduce((a, b) => a * b, 1);

/** `least` is FREE if a dimension may be that. */
export function checkShape(shape: readonly number[], least: number, what: string): void {
  if (shape.length > MAX_RANK) {
    throw new RangeError(`${what} has rank ${shape.length}; the limit is ${MAX_RANK}`);
  }
  if (!shape.every((dim) => Number.isInteger(dim) && dim >= least && dim < 2 ** 31)) {
    throw new RangeError(`${what} cannot have the shape ${show(shape)}`);
  }
}

/** The shape of `count` elements, for which the caller may have given one. */
export function chooseShape(
  count: number,
  given: readonly number[] | undefined,
  allowed: readonly number[],
  what: string,
): readonly number[] {
  const free = allowed.filter((dim) => dim === FREE).length;
  const takes = `${what} takes shape ${show(allowed)}${free ? ", where -1 is free" : ""}`;
  if (!given) {
    if (free > 1) throw new RangeError(`${takes}; give it as {data, shape}`);
    const length = count && count / Math.abs(product(allowed));
    const shape = allowed.map((dim) => (dim === FREE ? length : dim));
    if (shape.every(Number.isInteger) && product(shape) === count) return shape;
    throw new RangeError(`${takes}, but got ${count} elements`);
  }
  checkShape(given, 0, what);
  if (product(given) !== count) {
    throw new RangeError(`${what} has ${count} elements, which do not make shape ${show(given)}`);
  }
  if (
    given.length === allowed.length &&
    allowed.every((dim, i) => dim === FREE || dim === given[i])
  ) {
    return given;
  }
  throw new RangeError(
    `${takes}, but got ${show(given)}; if the model is meant to run on that shape, call resize first`,
  );
}
