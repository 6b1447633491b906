import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";
import {
  cancelledId,
  errorFor,
  isRequest,
  isResponse,
  RPC_ERROR,
  type Transport,
} from "@mcp-sluice/internal/mcp";
import type { Readable, Writable } from "node:stream";
import { decode, encode, readLines } from "./wire.js";

const MAX_UNREAD_BYTES = 8 * 1024 * 1024;

interface Batch {
  waitingFor: Set<unknown>;
  answers: string[];
}

export interface ClientSide extends Transport {
  /** How many of the client's requests have no answer yet. */
  unanswered(): number;
  /** While the client is far behind with reading, a promise of its having caught up. */
  whenRead: () => Promise<unknown> | undefined;
  onsent?: (message: Fields) => void;
}

/** The client's end of the relay: lines of JSON-RPC on two streams. */
export function openClientSide(input: Readable, output: Writable): ClientSide {
  const open = new Map<unknown, Batch | undefined>();
  let drained: Promise<unknown> | undefined;
  const write = (line: string): void => void output.write(`${line}\n`);

  /** A batch is taken apart, so that each call in it is guarded, and answered as one again. */
  function close(id: unknown, answer?: string): void {
    const batch = open.get(id);
    open.delete(id);
    if (!batch) return answer === undefined ? undefined : write(answer);
    batch.waitingFor.delete(id);
    if (answer !== undefined) batch.answers.push(answer);
    if (batch.waitingFor.size === 0 && batch.answers.length > 0) {
      write(`[${batch.answers.join(",")}]`);
    }
  }

  function receive(line: string): void {
    const decoded = decode(line);
    if (!decoded) {
      return write(encode(errorFor(null, RPC_ERROR.parse, "The line is not a JSON-RPC message.")));
    }
    const messages = [decoded].flat();
    const ids = messages.filter(isRequest).map((request) => request.id);
    const batch = Array.isArray(decoded) ? { waitingFor: new Set(ids), answers: [] } : undefined;
    for (const id of ids) open.set(id, batch);
    for (const message of messages) {
      if (open.has(cancelledId(message))) close(cancelledId(message));
      side.onmessage?.(message);
    }
  }

  const side: ClientSide = {
    unanswered: () => open.size,
    whenRead() {
      if (output.writableLength <= MAX_UNREAD_BYTES || !output.writableNeedDrain) return undefined;
      drained ??= new Promise((resolve) => output.once("drain", resolve)).finally(() => {
        drained = undefined;
      });
      return drained;
    },
    async start() {
      readLines(input, receive);
    },
    async send(given) {
      const message = fieldsOf(given);
      if (isResponse(message)) close(message.id, encode(message));
      else write(encode(message));
      side.onsent?.(message);
    },
  };
  return side;
}
