// The child's end of its pipes. It blocks on them, so that the core can ask the host something in
// the middle of its work.
import { readSync, writeSync } from "node:fs";
import { deserialize } from "node:v8";
import { Worker } from "node:worker_threads";
import {
  type ChildMessage,
  type ChildQuestion,
  framed,
  HEADER_BYTES,
  joinPieces,
} from "../messages.js";

const [STDIN, STDOUT] = [0, 1];
const WATCH_INTERVAL_MS = 200;

export function send(message: ChildMessage): void {
  for (const bytes of framed(message)) {
    for (let sent = 0; sent < bytes.length; ) sent += writeSync(STDOUT, bytes, sent);
  }
}

export function receive<Message>(): Message {
  const next = (): unknown => deserialize(readBytes(readBytes(HEADER_BYTES).readUInt32LE()));
  // The host is our own program, and sends what the child is waiting for.
  return joinPieces(next) as Message;
}

export function ask<Reply>(question: ChildQuestion): Reply {
  send(question);
  return receive();
}

function readBytes(length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  for (let filled = 0; filled < length; ) {
    const count = readSync(STDIN, bytes, filled, length - filled, null);
    if (count === 0) process.exit();
    filled += count;
  }
  return bytes;
}

/** A busy child would not see its pipe close, so a second thread watches for a change of parent. */
export function endWithHost(): void {
  const watch = `setInterval(() => {
    if (process.ppid !== ${process.ppid}) process.kill(process.pid, "SIGKILL");
  }, ${WATCH_INTERVAL_MS})`;
  // By default a thread's output goes through `process.stdout`, and opening that stops writes to
  // the pipe from blocking.
  new Worker(watch, { eval: true, stdout: true, stderr: true }).on("error", () => {});
}
