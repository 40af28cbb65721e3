// A language model's reply, and the request that starts it.

import { RedpollError } from "./errors.js";
import type { Native } from "./native.js";
import { refuseUnknown } from "./options.js";

export interface Message {
  role: string;
  content: string;
}

/** Messages for the chat template, or a text or tokens to continue. */
export type Prompt = string | readonly Message[] | readonly number[];

/** Where one of these is missing, the bundle chooses. */
export interface ReplyOptions {
  maxTokens?: number;
  /** 0 takes the likeliest token. */
  temperature?: number;
  /** -1 for no limit. */
  topK?: number;
  topP?: number;
  seed?: number;
  /** Gives each step its log probability, and so many alternatives. */
  logprobs?: number;
  stop?: string | readonly string[];
  /** For the chat template. */
  variables?: Record<string, unknown>;
}

/** What a step adds to a reply. It has no token while the prompt is being read. */
export interface Step {
  piece: string;
  token?: number;
  logprob?: number;
  alternatives: [token: number, logprob: number][];
}

const FINISHES = [undefined, "stop", "length", "context_full", "cancelled"] as const;
const NUMBERS = ["maxTokens", "temperature", "topK", "topP", "seed", "logprobs"] as const;
export const REPLY_OPTIONS = [...NUMBERS, "stop", "variables"];
const FIELD_COUNT = 10;
/** In milliseconds: how long steps may keep a page from drawing. */
const LONGEST_BLOCK = 30;

/** A model, and how many replies it has started. */
export interface Speaker {
  native: Native;
  handle: number;
  turn: number;
}

function checkedNumber(options: ReplyOptions, name: (typeof NUMBERS)[number]): number {
  const value = options[name];
  if (value === undefined) return Number.NaN;
  const isReal = name === "temperature" || name === "topP";
  const fits = isReal
    ? Number.isFinite(value)
    : name === "seed"
      ? Number.isSafeInteger(value)
      : value === (value | 0);
  if (!fits || (value === 0 && ["maxTokens", "topK", "topP"].includes(name)))
    throw new RangeError(`${name} is ${value}, which is out of range`);
  return value;
}

function start({ native, handle }: Speaker, prompt: Prompt, options: ReplyOptions): number {
  const lent: number[] = [];
  const lend = ({ buffer }: ArrayBufferView): number =>
    lent[lent.push(native.copy(new Uint8Array(buffer))) - 1];
  const text = (given: string, end = ""): [address: number, size: number] => {
    if (typeof given !== "string")
      throw new TypeError("a message's role and content, and a stop, are strings");
    const bytes = new TextEncoder().encode(given + end);
    return [lend(bytes), bytes.length];
  };
  const describe = (): [kind: number, address: number, count: number] => {
    if (typeof prompt === "string") return [1, ...text(prompt)];
    if (prompt.every((each) => each === (Number(each) | 0)))
      return [2, lend(Int32Array.from(prompt as number[])), prompt.length];
    const words = (prompt as Message[]).flatMap(({ role, content }) => [
      text(role, "\0")[0],
      ...text(content),
    ]);
    return [0, lend(Uint32Array.from(words)), prompt.length];
  };
  try {
    const stops = [options.stop ?? []].flat();
    return native.c._js_start_reply(
      handle,
      ...describe(),
      lend(Uint32Array.from(stops.flatMap((stop) => text(stop)))),
      stops.length,
      options.variables ? text(JSON.stringify(options.variables), "\0")[0] : 0,
      lend(Float64Array.from(NUMBERS, (name) => checkedNumber(options, name))),
    );
  } finally {
    for (const address of lent) native.c._free(address);
  }
}

/** It is made as it is read: `for await` gives its pieces of text. */
export class Reply implements AsyncIterable<string> {
  readonly prompt: number[];
  /** How many of the prompt's tokens were in the cache already. */
  readonly cachedTokens: number;
  /** The steps so far. */
  readonly steps: Step[] = [];
  finish: (typeof FINISHES)[number];
  readonly #speaker: Speaker;
  readonly #turn: number;
  readonly #hasLogprobs: boolean;

  constructor(speaker: Speaker, prompt: Prompt, options: ReplyOptions) {
    refuseUnknown(options, REPLY_OPTIONS, "option");
    const status = start(speaker, prompt, options);
    this.#speaker = speaker;
    this.#turn = ++speaker.turn;
    this.#hasLogprobs = options.logprobs !== undefined;
    speaker.native.check(status);
    const [address, count, cached] = this.#fields().slice(-3);
    this.prompt = [...speaker.native.words(address, count)];
    this.cachedTokens = cached;
  }

  #fields(): Float64Array {
    const { native } = this.#speaker;
    return new Float64Array(native.bytes(native.c._js_reply(), 8 * FIELD_COUNT).slice().buffer);
  }

  /** Blocks for one step. It is false if the reply has ended. */
  advance(): boolean {
    const { native, handle, turn } = this.#speaker;
    if (this.finish) return false;
    if (turn !== this.#turn)
      throw new RedpollError("a later reply of the model has ended this one");
    native.check(native.c._rp_llm_next(handle));
    const [piece, size, finish, token, logprob, others, count] = this.#fields();
    const { buffer } = native.bytes(others, 8 * count).slice();
    const [tokens, scores] = [new Int32Array(buffer), new Float32Array(buffer)];
    this.steps.push({
      piece: new TextDecoder("utf-8", { ignoreBOM: true }).decode(
        native.bytes(piece, size).slice(),
      ),
      ...(token >= 0 && { token, ...(this.#hasLogprobs && { logprob }) }),
      alternatives: Array.from({ length: count }, (_, i) => [tokens[2 * i], scores[2 * i + 1]]),
    });
    this.finish = FINISHES[finish];
    return true;
  }

  async *[Symbol.asyncIterator](): AsyncIterator<string> {
    for (let i = 0, rested = performance.now(); i < this.steps.length || this.advance(); i++) {
      if (this.steps[i].piece) yield this.steps[i].piece;
      if (performance.now() - rested < LONGEST_BLOCK) continue;
      await new Promise((resolve) => setTimeout(resolve));
      rested = performance.now();
    }
  }

  /** The whole reply. */
  async text(): Promise<string> {
    let whole = "";
    for await (const piece of this) whole += piece;
    return whole;
  }

  /** The next step ends the reply. */
  cancel(): void {
    const { native, handle, turn } = this.#speaker;
    if (turn === this.#turn) native.c._rp_llm_cancel(handle);
  }
}
