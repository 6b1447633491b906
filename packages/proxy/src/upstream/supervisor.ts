// Keeps one conversation going across the deaths of its server. Nothing that may have run is sent
// twice: a request in flight is failed, and one that comes during a restart waits for it.
import { ToolFailure } from "@mcp-sluice/failure";
import { errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";
import {
  cancellation,
  cancelledId,
  isRequest,
  isResponse,
  RPC_ERROR,
  relayFactsOf,
  withRelayFacts,
} from "@mcp-sluice/internal/mcp";
import { maskSecrets } from "@mcp-sluice/internal/text";
import { type Connection, type ConnectionEvents, failedReply } from "./connection.js";
import type { Opener } from "./open.js";
import { waitingId } from "./read-output.js";

const FIRST_DELAY_MS = 100;
const MAX_DELAY_MS = 5000;
// After this many deaths in a row, only a new request starts it again.
const MAX_UNASKED_RESTARTS = 5;
const STABLE_AFTER_MS = 10_000;
const HANDSHAKE_MS = 60_000;
const HANDSHAKE_ID = "sluice-restart";

const STATE_LOST = "The server was restarted, so any state that it held is lost.";
const SESSION_LOST = "The session had ended and a new one was begun, so any state in it is lost.";
const UNREADABLE: unknown[] = [RPC_ERROR.parse, RPC_ERROR.invalidRequest];

interface Events extends Pick<ConnectionEvents, "whenRead"> {
  /** A reply of the server's own comes with its request. */
  onMessage(message: Fields, request?: Fields): void;
  log(line: string): void;
  /** The server has never worked, so there is nothing to restart. */
  onFatal(reason: string): void;
}

export function supervise(open: Opener, events: Events): Connection {
  const inFlight = new Map<unknown, Fields>();
  const serverRequests = new Set<unknown>();
  let waiting: Fields[] = [];
  let connection: Connection | undefined;
  let state: "up" | "restarting" | "down" | "closed" = "up";
  let initialize: Fields | undefined;
  let timer: NodeJS.Timeout | undefined;
  let [deaths, startedAt] = [0, 0];
  let hasWorked = false;
  let owedNote: string | undefined;
  /** Errors with no id, each with the requests that were in flight when it came. */
  let unplaced: { reply: Fields; suspects: Fields[] }[] = [];
  const sentAgain = new WeakSet<Fields>();

  function connect(): void {
    startedAt = performance.now();
    const opened = open({
      onMessage: (message) => (connection === opened ? receive(message) : undefined),
      onLost: (reason, neverStarted) =>
        connection === opened ? lost(reason, neverStarted) : undefined,
      onStray: (line) =>
        events.log(`sluice: not JSON-RPC, from the server's stdout: ${maskSecrets(line)}`),
      onLog: (line) => events.log(line),
      onSessionEnded: renewSession,
      onNotRun: sendAgain,
      whenRead: events.whenRead,
    });
    connection = opened;
  }

  function receive(message: Fields): void {
    if (isRequest(message)) serverRequests.add(message.id);
    if (!isResponse(message)) return events.onMessage(message);
    if (message.id === HANDSHAKE_ID) {
      if (message.error) {
        const { failure } = relayFactsOf(message);
        const reason = `The server refused to start again: ${errorMessage(message.error)}`;
        return abandonStart(reason, failure instanceof ToolError ? failure : undefined);
      }
      connection?.send({ jsonrpc: "2.0", method: "notifications/initialized" });
      return resume();
    }
    const id = waitingId(inFlight, message.id);
    const request = inFlight.get(id);
    // A second answer, or one to a request that was cancelled or never made, goes no further.
    if (request) answer(request, id === message.id ? message : { ...message, id });
    if (message.id === null && UNREADABLE.includes(fieldsOf(message.error).code)) {
      unplaced.push({ reply: message, suspects: [...inFlight.values()] });
    }
    if (unplaced.length > 0) placeErrors();
  }

  /** A server that cannot read a request cannot name it either, so it is the one left unanswered. */
  function placeErrors(): void {
    const isOpen = (request: Fields): boolean => inFlight.get(request.id) === request;
    unplaced = unplaced.filter(({ suspects }) => suspects.some(isOpen));
    const open = [...new Set(unplaced.flatMap(({ suspects }) => suspects))].filter(isOpen);
    if (open.length > unplaced.length) return;
    const errors = unplaced.splice(0);
    open.forEach((request, index) => answer(request, { ...errors[index]?.reply, id: request.id }));
  }

  function answer(request: Fields, reply: Fields): void {
    inFlight.delete(request.id);
    const { failure } = relayFactsOf(reply);
    if (!failure) hasWorked = true;
    if (failure && !hasWorked && request.method === "initialize") events.onFatal(failure.message);
    if (request.method === "initialize" && reply.result) initialize = request;

    const hasContent = Array.isArray(fieldsOf(reply.result).content);
    const notes = owedNote && request.method === "tools/call" && hasContent && [owedNote];
    if (notes) owedNote = undefined;
    events.onMessage(notes ? withRelayFacts(reply, { notes }) : reply, request);
  }

  function lost(reason: string, neverStarted: boolean, refusal?: ToolError): void {
    if (state === "closed") return;
    clearTimeout(timer);
    connection = undefined;
    deaths = performance.now() - startedAt > STABLE_AFTER_MS ? 1 : deaths + 1;
    // Some older servers die of the newer revision's probe, and then answer `initialize` well.
    const diedOfProbe =
      deaths === 1 && [...inFlight.values()].some(({ method }) => method === "server/discover");
    const isFatal = !hasWorked && (neverStarted || !diedOfProbe);

    const [failed, unsent] = [[...inFlight.values()], waiting];
    const unanswerable = [...serverRequests];
    inFlight.clear();
    serverRequests.clear();
    waiting = [];
    state = "down";
    for (const id of unanswerable) events.onMessage(cancellation(id, "The server has gone."));
    for (const { id } of failed) {
      events.onMessage(failedReply(id, new ToolFailure("connection", reason)));
    }
    for (const { id } of unsent) events.onMessage(failedReply(id, refusal ?? notSent(reason)));
    if (isFatal) return events.onFatal(reason);

    owedNote ??= hasWorked ? STATE_LOST : undefined;
    events.log(`sluice: ${reason.split(". The end of its stderr")[0]}.`);
    if (!refusal && deaths <= MAX_UNASKED_RESTARTS) restart();
  }

  function restart(): void {
    if (state !== "down") return;
    state = "restarting";
    timer = setTimeout(
      () => {
        connect();
        shakeHands();
      },
      Math.min(MAX_DELAY_MS, FIRST_DELAY_MS * 2 ** (deaths - 1)),
    );
  }

  function shakeHands(): void {
    if (!initialize) return resume();
    connection?.send({ ...initialize, id: HANDSHAKE_ID });
    timer = setTimeout(() => abandonStart("The restarted server did not answer"), HANDSHAKE_MS);
  }

  function renewSession(): void {
    if (state !== "up") return;
    state = "restarting";
    owedNote = SESSION_LOST;
    shakeHands();
  }

  function sendAgain(request: Fields): void {
    if (!inFlight.delete(request.id)) return;
    if (sentAgain.has(request)) {
      return events.onMessage(failedReply(request.id, notSent("It ended the new session too.")));
    }
    sentAgain.add(request);
    send(request);
  }

  /** `refusal` is an answer such as HTTP 401, which asking again at once would not change. */
  function abandonStart(reason: string, refusal?: ToolError): void {
    void connection?.close();
    lost(reason, false, refusal);
  }

  function resume(): void {
    clearTimeout(timer);
    state = "up";
    for (const message of waiting.splice(0)) send(message);
  }

  function send(message: Fields): void {
    // An answer to a server that has died would be taken by the next for one of its own.
    if (isResponse(message) && !serverRequests.delete(message.id)) return;
    const cancelled = cancelledId(message);
    if (state === "up") {
      if (isRequest(message)) inFlight.set(message.id, message);
      inFlight.delete(cancelled);
      return connection?.send(message);
    }
    if (cancelled !== undefined) waiting = waiting.filter(({ id }) => id !== cancelled);
    if (!isRequest(message)) return;
    waiting.push(message);
    restart();
  }

  connect();
  return {
    send,
    async close() {
      state = "closed";
      clearTimeout(timer);
      await connection?.close();
    },
  };
}

function notSent(reason: string): ToolError {
  return new ToolError(
    "UNAVAILABLE",
    `The call was not run, as the server is not back. ${reason}`,
    {
      suggestion: "It is safe to call again.",
      retryable: true,
    },
  );
}
