// Gets a file's bytes, in a browser or in Node.

/** A string is a path in Node, and an address in a browser. The rest hold the file's contents. */
export type Source = string | URL | ArrayBuffer | ArrayBufferView | Blob | Response;

const isNode =
  "process" in globalThis &&
  Object.prototype.toString.call(Reflect.get(globalThis, "process")) === "[object process]";

export async function readSource(source: Source): Promise<Uint8Array> {
  if (ArrayBuffer.isView(source)) {
    return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  }
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  if (source instanceof Response && !source.ok) {
    throw new Error(`cannot fetch ${source.url}: status ${source.status}`);
  }
  if (source instanceof Response || source instanceof Blob) {
    return new Uint8Array(await source.arrayBuffer());
  }
  if (typeof source !== "string" && !(source instanceof URL)) {
    throw new TypeError("a model is given as a path, a URL, a Response, a Blob or bytes");
  }
  if (isNode && (typeof source === "string" || source.protocol === "file:")) {
    const { readFile } = await import(/* webpackIgnore: true */ "node:fs/promises");
    return readFile(source);
  }
  return readSource(await fetch(source));
}
