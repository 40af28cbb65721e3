/** The library refused a model or an input. The model stays usable. */
export class RedpollError extends Error {
  override name = "RedpollError";
}

/** The model may be right, but needs an operator or a type that Redpoll lacks. */
export class UnsupportedError extends RedpollError {
  override name = "UnsupportedError";
}

export function listed(names: Iterable<string>): string {
  return [...names].map((name) => JSON.stringify(name)).join(", ") || "none";
}
