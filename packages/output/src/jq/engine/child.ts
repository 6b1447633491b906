// The process in which jq runs, one filter at a time. The build packs it into `#jq-child`.
import { createContext, Script } from "node:vm";
import { errorCode } from "@mcp-sluice/internal/errors";
import { JQ_TIME_LIMIT_MS, MAX_RESULT_BYTES, MIB } from "../../core/limits.js";
import type { JqOutcome, JqReply, JqRequest } from "./engine.js";
import { loadJq } from "./wasm.js";

const STDOUT = 1;
const COMPILE_ERROR = 3;
const MAX_STDERR_BYTES = 2000;
const MAX_QUOTED_BYTES = 500;
const MAX_IDLE_MEMORY = 256 * MIB;

class OutputLimit extends Error {}

let input = Buffer.alloc(0);
let output = Buffer.alloc(0);
let outputLength = 0;
let stderr = Buffer.alloc(0);

const loading = loadJq({
  read(target) {
    const length = input.copy(target);
    input = input.subarray(length);
    return length;
  },
  write(descriptor, bytes) {
    if (descriptor === STDOUT) appendOutput(bytes);
    else appendStderr(bytes);
  },
});

/** The error comes last, after whatever `debug` has printed, and its beginning says the most. */
function appendStderr(bytes: Uint8Array): void {
  const all = Buffer.concat([stderr, bytes]);
  const start = all.indexOf("jq: error");
  stderr = start === -1 ? all.subarray(-MAX_STDERR_BYTES) : all.subarray(start, start + 64 * 1024);
}

function appendOutput(bytes: Uint8Array): void {
  const needed = outputLength + bytes.length;
  if (needed > MAX_RESULT_BYTES) throw new OutputLimit();
  if (needed > output.length) {
    output = Buffer.concat([output], Math.min(MAX_RESULT_BYTES, Math.max(needed * 2, 4096)));
  }
  output.set(bytes, outputLength);
  outputLength = needed;
}

// A script's timeout can interrupt WebAssembly, so even an orphaned process stops by itself.
const timed = new Script("work()");
const sandbox = createContext({});

async function answer(request: JqRequest): Promise<JqReply> {
  const program = await loading;
  input = Buffer.from(request.input);
  let outcome: JqOutcome;
  try {
    const args = ["jq", "--compact-output", "--monochrome-output", "--", request.filter];
    sandbox.work = () => program.run(args);
    outcome = outcomeOf(Number(timed.runInContext(sandbox, { timeout: JQ_TIME_LIMIT_MS })));
  } catch (error) {
    outcome = outcomeOfCrash(error);
  }
  input = output = stderr = Buffer.alloc(0);
  outputLength = 0;
  return { outcome, spent: outcome.type === "limit" || program.memoryBytes() > MAX_IDLE_MEMORY };
}

function outcomeOf(exitCode: number): JqOutcome {
  if (exitCode === 0) {
    return { type: "outputs", lines: output.toString("utf8", 0, Math.max(0, outputLength - 1)) };
  }
  const type =
    exitCode === COMPILE_ERROR && stderr.includes("compile error") ? "syntax" : "runtime";
  return { type, message: errorText(type) || `jq stopped with status ${exitCode}` };
}

function outcomeOfCrash(error: unknown): JqOutcome {
  if (error instanceof OutputLimit) return { type: "limit", limit: "output" };
  if (errorCode(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT") return { type: "limit", limit: "time" };
  if (error instanceof RangeError) return { type: "limit", limit: "stack" };
  if (stderr.includes("cannot allocate memory")) return { type: "limit", limit: "memory" };
  return { type: "runtime", message: `jq gave up on this filter (${String(error).slice(0, 200)})` };
}

function errorText(type: "syntax" | "runtime"): string {
  // A runtime error can quote the whole input, which would only repeat the result.
  return stderr
    .toString("utf8", 0, type === "syntax" ? MAX_STDERR_BYTES : MAX_QUOTED_BYTES)
    .replace(/^jq: \d+ compile errors?$/m, "")
    .replace(/^jq: error(?: \(at [^)]*\))?:? */gm, "")
    .replaceAll(" (Unix shell quoting issues?)", "")
    .trim();
}

process.on("message", (request: JqRequest) => {
  void answer(request).then((reply) => process.send?.(reply));
});
process.on("disconnect", () => process.exit());
