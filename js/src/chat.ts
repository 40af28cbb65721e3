// A conversation with a language model.

import { abandoned, Native } from "./native.js";
import { chooseThreads, encodeLimits, type LoadOptions, refuseUnknown } from "./options.js";
import {
  type Message,
  type Prompt,
  REPLY_OPTIONS,
  Reply,
  type ReplyOptions,
  type Speaker,
} from "./reply.js";
import { readSource, type Source } from "./source.js";

/** Those of a reply are the defaults for each. */
export interface ChatOptions extends LoadOptions, ReplyOptions {
  system?: string;
  /** The most tokens of a prompt and its reply together. */
  contextLength?: number;
  /** Jinja's source, in place of the bundle's. */
  chatTemplate?: string;
}

export class Chat {
  readonly contextLength: number;
  readonly #speaker: Speaker;
  readonly #defaults: ReplyOptions;
  readonly #messages: Message[];
  #open: [Reply, Message] | undefined;

  constructor(speaker: Speaker, defaults: ReplyOptions, system: string | undefined) {
    this.contextLength = speaker.native.c._rp_llm_context_length(speaker.handle);
    this.#speaker = speaker;
    this.#defaults = defaults;
    this.#messages = system === undefined ? [] : [{ role: "system", content: system }];
    abandoned.register(speaker, speaker.native);
  }

  /** The conversation so far, which may be changed between turns. */
  get messages(): Message[] {
    if (this.#open) {
      const [reply, message] = this.#open;
      message.content = reply.steps.map((step) => step.piece).join("");
      if (reply.finish) this.#open = undefined;
    }
    return this.#messages;
  }

  /** A reply that nobody has read is made first, so that the conversation has no empty turn. */
  #finishUnread(): void {
    const [last] = this.#open ?? [];
    if (last && !last.steps.length) while (last.advance());
  }

  /** Starts a reply that is no part of the conversation. Any earlier reply ends here. */
  generate(prompt: Prompt, options: ReplyOptions = {}): Reply {
    this.#finishUnread();
    return new Reply(this.#speaker, prompt, { ...this.#defaults, ...options });
  }

  /** Adds a user's message, and starts the reply. The last one counts as far as it has been read. */
  send(content: string, options: ReplyOptions = {}): Reply {
    this.#finishUnread();
    const question = { role: "user", content };
    const reply = this.generate([...this.messages, question], options);
    this.#open = [reply, { role: "assistant", content: "" }];
    this.#messages.push(question, this.#open[1]);
    return reply;
  }

  /** Gives back its memory and threads now, instead of when it is garbage. */
  dispose(): void {
    this.#speaker.native.stop();
  }
}

/** Opens a .litertlm or a .task bundle, and starts a conversation with it. */
export async function chat(source: Source, options: ChatOptions = {}): Promise<Chat> {
  const {
    threads = 1,
    limits = {},
    system,
    contextLength = 0,
    chatTemplate = "",
    ...defaults
  } = options;
  refuseUnknown(defaults, REPLY_OPTIONS, "option");
  if (contextLength !== (contextLength | 0))
    throw new RangeError(`contextLength is ${contextLength}, which is out of range`);
  const [count, bounds, template] = [
    chooseThreads(threads),
    encodeLimits(limits),
    new TextEncoder().encode(chatTemplate),
  ];
  const bytes = await readSource(source);
  const native = await Native.start(count);
  try {
    const text = native.copy(
      new Uint8Array(Uint32Array.of(native.copy(template), template.length).buffer),
    );
    const status = native.c._js_open_llm(
      native.copy(bytes),
      bytes.length,
      native.copy(bounds),
      count,
      contextLength,
      text,
      native.scratch,
    );
    return new Chat({ native, handle: native.handle(status), turn: 0 }, defaults, system);
  } catch (error) {
    native.stop();
    throw error;
  }
}
