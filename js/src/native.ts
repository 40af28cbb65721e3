// One instance of a WebAssembly module. Each model has its own, because WebAssembly's memory never
// shrinks: it goes back to the system only with the whole instance.

import { RedpollError, UnsupportedError } from "./errors.js";
import { readSource } from "./source.js";

/** The C API and the glue. CMakeLists.txt exports what is listed here. Pointers come back signed. */
export interface Exports {
  _malloc(bytes: number): number;
  _free(memory: number): void;
  _rp_error_message(): number;
  _rp_type_name(type: number): number;
  _rp_model_signature_count(model: number): number;
  _rp_model_signature_name(model: number, index: number): number;
  _rp_interpreter_reset(interpreter: number): void;
  _rp_interpreter_runner(interpreter: number, signature: number, runner: number): number;
  _rp_runner_input_count(runner: number): number;
  _rp_runner_input(runner: number, index: number): number;
  _rp_runner_input_name(runner: number, index: number): number;
  _rp_runner_output_count(runner: number): number;
  _rp_runner_output(runner: number, index: number): number;
  _rp_runner_output_name(runner: number, index: number): number;
  _rp_runner_resize(runner: number, index: number, shape: number): number;
  _rp_runner_prepare(runner: number): number;
  _rp_runner_set_strings(runner: number, index: number, items: number, count: number): number;
  _rp_runner_invoke(runner: number): number;
  _js_open(bytes: number, size: number, limits: number, model: number): number;
  _js_create(model: number, threads: number, interpreter: number): number;
  _js_declared_shape(model: number, signature: number, input: number, shape: number): number;
  _js_type(tensor: number): number;
  _js_shape(tensor: number): number;
  _js_data(tensor: number): number;
  _js_bytes(tensor: number): number;
  _js_scale(tensor: number): number;
  _js_zero_point(tensor: number): number;
  _rp_task_run(task: number): number;
  _js_open_task(
    bytes: number,
    size: number,
    limits: number,
    choices: number,
    labels: number,
    vocabulary: number,
    task: number,
  ): number;
  _js_set_picture(
    task: number,
    pixels: number,
    width: number,
    height: number,
    seconds: number,
  ): number;
  _js_set_text(task: number, text: number, size: number): number;
  _js_run_sound(
    task: number,
    samples: number,
    frames: number,
    channels: number,
    rate: number,
  ): number;
  _js_take_notes(): number;
  _js_answers(task: number): number;
  _js_answer_arrays(task: number, index: number): number;
  _rp_similarity(first: number, second: number, length: number): number;
  _js_open_llm(
    bytes: number,
    size: number,
    limits: number,
    threads: number,
    contextLength: number,
    template: number,
    llm: number,
  ): number;
  _js_start_reply(
    llm: number,
    kind: number,
    prompt: number,
    count: number,
    stops: number,
    stopCount: number,
    variables: number,
    numbers: number,
  ): number;
  _js_reply(): number;
  _rp_llm_context_length(llm: number): number;
  _rp_llm_next(llm: number): number;
  _rp_llm_cancel(llm: number): void;
  wasmMemory: WebAssembly.Memory;
  PThread?: { terminateAllThreads(): void };
}

type Receive = (instance: WebAssembly.Instance, module: WebAssembly.Module) => void;

/** The function that Emscripten's script exports. */
export type Start = (options: {
  workers: number;
  instantiateWasm(imports: WebAssembly.Imports, receive: Receive): void;
}) => Promise<Exports>;

export const MAX_RANK = 12;
const RP_UNSUPPORTED = 2;

const compiled = new Map<string, Promise<WebAssembly.Module>>();

function compile(file: URL): Promise<WebAssembly.Module> {
  const module =
    compiled.get(file.href) ??
    readSource(file).then((bytes) => WebAssembly.compile(bytes as BufferSource));
  compiled.set(file.href, module);
  module.catch(() => compiled.delete(file.href));
  return module;
}

export class Native {
  #exports: Exports | undefined;
  /** Room for a handle or a shape, until the next call. */
  readonly scratch: number;

  private constructor(exports: Exports) {
    this.#exports = exports;
    this.scratch = this.allocate(4 * (MAX_RANK + 1));
  }

  /** Each interpreter has threads of its own. Bundlers find the files only by these literal names. */
  static async start(threads: number, interpreters = 1): Promise<Native> {
    const [script, module] = await Promise.all(
      threads > 1
        ? [import("./threaded.js"), compile(new URL("./threaded.wasm", import.meta.url))]
        : [import("./single.js"), compile(new URL("./single.wasm", import.meta.url))],
    );
    const exports = await new Promise<Exports>((resolve, reject) => {
      const instantiateWasm = (imports: WebAssembly.Imports, receive: Receive): void => {
        WebAssembly.instantiate(module, imports)
          .then((made) => receive(made, module))
          .catch(reject);
      };
      script
        .default({ workers: (threads - 1) * interpreters, instantiateWasm })
        .then(resolve, reject);
    });
    return new Native(exports);
  }

  get c(): Exports {
    if (!this.#exports) throw new RedpollError("the model has been disposed of");
    return this.#exports;
  }

  stop(): void {
    this.#exports?.PThread?.terminateAllThreads();
    this.#exports = undefined;
  }

  /** A view lasts until the next call, in which the memory may grow. */
  bytes(address: number, size: number): Uint8Array {
    return new Uint8Array(this.c.wasmMemory.buffer, address >>> 0, size);
  }

  words(address: number, count: number): Int32Array {
    return new Int32Array(this.c.wasmMemory.buffer, address >>> 0, count);
  }

  /** The bytes are copied, because a decoder takes no shared memory. */
  text(address: number): string {
    const rest = new Uint8Array(this.c.wasmMemory.buffer, address >>> 0);
    return new TextDecoder().decode(rest.slice(0, rest.indexOf(0)));
  }

  shape(address: number): number[] {
    const words = this.words(address, MAX_RANK + 1);
    return [...words.subarray(1, 1 + words[0])];
  }

  allocate(size: number): number {
    const address = size < 2 ** 31 ? this.c._malloc(size || 1) : 0;
    if (!address) throw new RedpollError(`out of memory: cannot allocate ${size} bytes`);
    return address >>> 0;
  }

  /** Into new memory. */
  copy(data: Uint8Array): number {
    const address = this.allocate(data.length);
    this.bytes(address, data.length).set(data);
    return address;
  }

  check(status: number): void {
    if (!status) return;
    const message = this.text(this.c._rp_error_message());
    throw status === RP_UNSUPPORTED ? new UnsupportedError(message) : new RedpollError(message);
  }

  /** The handle that a call, which has returned this status, has put into `scratch`. */
  handle(status: number): number {
    this.check(status);
    return this.words(this.scratch, 1)[0];
  }
}

// Workers keep an instance alive, so they are ended once nothing can call it any more.
export const abandoned = new FinalizationRegistry<Native>((native) => native.stop());
