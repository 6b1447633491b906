// Runs real jq, and collects what it prints.
import { onFirstUse } from "../../contract/library.js";
import { MAX_RESULT_BYTES, MIB } from "../../contract/limits.js";
import type { JqOutcome } from "../../stages/jq/real-jq.js";
import { send } from "./pipe.js";
import { loadJq, type Streams } from "./wasm.js";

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

let isSpent = false;

const streams: Streams = {
  read(target) {
    const length = input.copy(target);
    input = input.subarray(length);
    return length;
  },
  write(descriptor, bytes) {
    if (descriptor === STDOUT) appendOutput(bytes);
    else appendStderr(bytes);
  },
};

const library = onFirstUse(() => loadJq(streams));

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

export function runJq(filter: string, json: string): JqOutcome {
  const program = library();
  input = Buffer.from(json);
  send({ type: "jq", isRunning: true });
  let outcome: JqOutcome;
  try {
    outcome = outcomeOf(
      program.run(["jq", "--compact-output", "--monochrome-output", "--", filter]),
    );
  } catch (error) {
    outcome = outcomeOfCrash(error);
  }
  send({ type: "jq", isRunning: false });
  input = output = stderr = Buffer.alloc(0);
  outputLength = 0;
  isSpent ||= outcome.type === "limit" || program.memoryBytes() > MAX_IDLE_MEMORY;
  return outcome;
}

export function isJqSpent(): boolean {
  return isSpent;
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
