// Loads jq-web, and takes over the parts of its wrapper that are unsafe or slow: a 64 KB stack
// that deep values overflow without an error, and output collected one byte at a time.
// This relies on the binary's layout, so jq-web is pinned to one exact version.
import { MIB } from "../../contract/limits.js";

const STACK_BYTES = 8 * MIB;

interface JqExports {
  memory: { buffer: ArrayBuffer };
  __main_argc_argv(argc: number, argv: number): number;
  _emscripten_stack_restore(pointer: number): void;
  _emscripten_stack_alloc(bytes: number): number;
  emscripten_stack_get_current(): number;
}

type Imports = Record<"env" | "wasi_snapshot_preview1", Record<string, unknown>>;

// Node has this global, but TypeScript declares it only for browsers.
declare const WebAssembly: {
  instantiate: (
    binary: Uint8Array,
    imports: Imports,
  ) => Promise<{ instance: { exports: JqExports } }>;
};

export interface Streams {
  /** Fills `target` from standard input and returns how many bytes it wrote. */
  read(target: Uint8Array): number;
  /** `bytes` is a view of jq's memory, valid only during the call. */
  write(descriptor: number, bytes: Uint8Array): void;
}

export interface JqProgram {
  /** Runs jq's `main` from a fresh state and returns its exit code. */
  run(args: string[]): number;
  memoryBytes(): number;
}

class Exit extends Error {
  readonly code: number;

  constructor(code: number) {
    super(`jq exited with ${code}`);
    this.code = code;
  }
}

export async function loadJq(streams: Streams): Promise<JqProgram> {
  const { jq, oldStackTop, heapEndAddress } = await instantiate(streams);
  const stackTop = oldStackTop + STACK_BYTES;
  const memory = (): Buffer => Buffer.from(jq.memory.buffer);

  // All of jq's state is in its static data and the start of its heap.
  const staticData = Buffer.from(memory().subarray(0, oldStackTop));
  const heapStart = Buffer.from(memory().subarray(stackTop, memory().readUInt32LE(heapEndAddress)));

  const push = (bytes: Uint8Array): number => {
    const address = jq._emscripten_stack_alloc(bytes.length);
    memory().set(bytes, address);
    return address;
  };

  return {
    run(args) {
      memory().set(staticData, 0);
      memory().set(heapStart, stackTop);
      jq._emscripten_stack_restore(stackTop);
      const addresses = args.map((arg) => push(Buffer.from(`${arg}\0`)));
      const argv = push(new Uint8Array(Uint32Array.from([...addresses, 0]).buffer));
      try {
        return jq.__main_argc_argv(args.length, argv);
      } catch (error) {
        if (error instanceof Exit) return error.code;
        throw error;
      }
    },
    memoryBytes: () => jq.memory.buffer.byteLength,
  };
}

interface Instance {
  jq: JqExports;
  oldStackTop: number;
  heapEndAddress: number;
}

/** jq-web has no hook for its imports. This process runs nothing else, so it can intercept them. */
async function instantiate(streams: Streams): Promise<Instance> {
  const original = WebAssembly.instantiate;
  let instance: Instance | undefined;

  WebAssembly.instantiate = async (binary, imports) => {
    const transfer = (vectors: number, count: number, total: number, move: Move): number =>
      transferVectors(result.instance.exports, vectors, count, total, move);
    imports.env.exit = (code: number): never => {
      throw new Exit(code);
    };
    Object.assign(imports.wasi_snapshot_preview1, {
      fd_close: () => 0,
      fd_read: (_descriptor: number, vectors: number, count: number, total: number) =>
        transfer(vectors, count, total, (bytes) => streams.read(bytes)),
      fd_write: (descriptor: number, vectors: number, count: number, total: number) =>
        transfer(vectors, count, total, (bytes) => {
          streams.write(descriptor, bytes);
          return bytes.length;
        }),
    });
    const result = await original(binary, imports);
    instance = reserveStack(result.instance.exports);
    return result;
  };
  try {
    await require("jq-web");
  } finally {
    WebAssembly.instantiate = original;
  }
  if (!instance) throw new Error("jq-web did not load its WebAssembly module.");
  return instance;
}

/** The heap begins where the stack ends, so starting the heap later leaves room for a big stack. */
function reserveStack(jq: JqExports): Instance {
  const oldStackTop = jq.emscripten_stack_get_current();
  const words = new Uint32Array(jq.memory.buffer, 0, oldStackTop / 4);
  const index = words.indexOf(oldStackTop);
  if (index === -1 || index !== words.lastIndexOf(oldStackTop)) {
    throw new Error("This build of jq-web is not supported. Install version 0.6.2.");
  }
  words[index] = oldStackTop + STACK_BYTES;
  return { jq, oldStackTop, heapEndAddress: index * 4 };
}

type Move = (bytes: Uint8Array) => number;

/** WASI's scattered read or write: `count` pairs of address and length, and a total to fill in. */
function transferVectors(
  jq: JqExports,
  vectors: number,
  count: number,
  totalAddress: number,
  move: Move,
): number {
  const view = new DataView(jq.memory.buffer);
  let total = 0;
  for (let index = 0; index < count; index++) {
    const address = view.getUint32(vectors + index * 8, true);
    const length = view.getUint32(vectors + index * 8 + 4, true);
    total += move(new Uint8Array(jq.memory.buffer, address, length));
  }
  view.setUint32(totalAddress, total, true);
  return 0;
}
