// One request as the SDK hands it over, reached through its shape alone so that 1.x and 2.x both fit.
import { randomUUID } from "node:crypto";
import { errorMessage } from "@mcp-sluice/internal/errors";
import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";
import { CAPABILITIES_META, clientNameIn, isAuth } from "@mcp-sluice/internal/mcp";
import type { Clock } from "@mcp-sluice/reliability/private";
import type { Caller } from "./caller.js";
import { type Ask, askInRounds, cannotAsk, elicitThrough } from "./elicit.js";
import type { RunContext } from "./tool.js";

// The SDK would give a person only a minute.
const ANSWER_WAIT_MS = 3_600_000;

export interface Exchange {
  caller: Caller;
  context: RunContext;
  /** The call's clock, once it runs. It stands still while a person is asked. */
  clock?: Clock;
  /** A question that is to be the call's result, whatever `run` made of it. */
  question?: Fields;
  /** Only SDK 2.x knows what to do with one. */
  takesQuestionAsResult: boolean;
  /** After this, progress is dropped, as the protocol asks. */
  close: () => void;
}

/** Calls a method that only some versions of the SDK have. */
export function callIfThere(holder: Fields, method: string, ...args: unknown[]): unknown {
  const member = holder[method];
  return typeof member === "function" ? member.apply(holder, args) : undefined;
}

/** `server` is the SDK's low-level `Server`. */
export function openExchange(hostContext: unknown, server: Fields): Exchange {
  const outer = fieldsOf(hostContext);
  const request = fieldsOf(outer.mcpReq ?? outer);
  const signal =
    request.signal instanceof AbortSignal ? request.signal : new AbortController().signal;
  const meta = fieldsOf(request._meta);
  // SDK 2.x moves the protocol's own keys from `_meta` to `envelope`.
  const envelope = fieldsOf(request.envelope ?? meta);
  const caller = callerOf(outer.authInfo ?? fieldsOf(outer.http).authInfo, envelope, server);
  const notify = (method: string, params: Fields): unknown =>
    callIfThere(request, outer.mcpReq ? "notify" : "sendNotification", { method, params });
  let reported = -Infinity;

  const progress: RunContext["progress"] = (done, total, message) => {
    const { progressToken } = meta;
    if (progressToken === undefined || !(done > reported)) return;
    reported = done;
    unawaited(notify("notifications/progress", { progressToken, progress: done, total, message }));
  };

  const log: RunContext["log"] = (level, data) => {
    if (outer.mcpReq) return unawaited(callIfThere(request, "log", level, data));
    // SDK 1.x sends a log on the session's own stream, which a stateless server does not have.
    const isStateless = outer.requestInfo !== undefined && outer.sessionId === undefined;
    unawaited(
      isStateless
        ? notify("notifications/message", { level, data })
        : callIfThere(server, "sendLoggingMessage", { level, data }, outer.sessionId),
    );
  };

  let inRounds: Ask | undefined;
  async function ask(params: Fields): Promise<unknown> {
    const stated = envelope[CAPABILITIES_META];
    const { elicitation } = fieldsOf(stated ?? callIfThere(server, "getClientCapabilities"));
    // A client that names no mode takes forms.
    const { url, form = !url } = fieldsOf(elicitation);
    if (!elicitation || !(params.mode === "url" ? url : form)) {
      throw cannotAsk(params, "It takes none of this kind.");
    }
    if (stated) {
      inRounds ??= askInRounds(request, (question) => {
        exchange.question ??= question;
      });
      return inRounds(params);
    }
    const options = {
      signal,
      timeout: ANSWER_WAIT_MS,
      relatedRequestId: request.id ?? request.requestId,
    };
    const complete = params.mode === "url" ? { elicitationId: randomUUID(), ...params } : params;
    const answer = Promise.resolve(callIfThere(server, "elicitInput", complete, options));
    return (exchange.clock?.pauseFor(answer) ?? answer).catch((error: unknown) => {
      signal.throwIfAborted();
      throw cannotAsk(params, errorMessage(error));
    });
  }

  const exchange: Exchange = {
    caller,
    takesQuestionAsResult: outer.mcpReq !== undefined,
    context: {
      signal,
      progress,
      log,
      elicit: elicitThrough(ask),
      needsAllRows: false,
      clientName: caller.clientName,
      context: undefined,
      meta,
      host: hostContext,
    },
    close() {
      reported = Infinity;
    },
  };
  return exchange;
}

export function callerOf(auth: unknown, meta: Fields, server: Fields): Caller {
  return {
    auth: isAuth(auth) ? auth : undefined,
    clientName: clientNameIn(meta, callIfThere(server, "getClientVersion")),
  };
}

/** A report that cannot be delivered is no reason to fail the work. */
function unawaited(sending: unknown): void {
  Promise.resolve(sending).catch(() => {});
}
