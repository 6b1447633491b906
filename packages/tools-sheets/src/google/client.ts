// The one way to Google. Each request passes: retry → token → rate limit → limiter → timeout → fetch.
import {
  createLimiter,
  createRateLimit,
  type Limiter,
  retry,
  ToolTimeoutError,
  withTimeout,
} from "@mcp-sluice/reliability";
import { authorize } from "../auth/authorize.js";
import type { Settings } from "../settings.js";
import {
  type Answer,
  exchange,
  HttpError,
  isThrottled,
  leavesDoubt,
  neverConnected,
  ranOutOfTime,
} from "./exchange.js";
import { explain, outcomeUnknown } from "./explain.js";
import { type GoogleRequest, safetyOf, urlOf } from "./request.js";

const MINUTE_MS = 60_000;
// Google counts arrivals, and two requests can arrive closer together than they left.
const QUOTA_WINDOW_MS = MINUTE_MS + 1000;
const DRIVE_REQUESTS_PER_MINUTE = 300;
// The eighth try comes after a minute at the soonest, when a spent quota has been refilled.
const MAX_ATTEMPTS = 8;
const MAX_FAULTS = 3;
// A write that fails later than this was probably being worked on, and may still land.
const QUICK_FAULT_MS = 10_000;

export type Client = (request: GoogleRequest, signal: AbortSignal) => Promise<Answer>;

type InTurn = (send: () => Promise<Answer>) => Promise<Answer>;

export function createClient(settings: Settings): Client {
  const maxWaitMs = Math.min(QUOTA_WINDOW_MS + 1000, settings.timeoutMs);
  const perMinute = (limit: number): Limiter =>
    createRateLimit({ limit, intervalMs: QUOTA_WINDOW_MS, maxWaitMs });
  const reads = perMinute(settings.requestsPerMinute);
  const writes = perMinute(settings.requestsPerMinute);
  const drive = perMinute(DRIVE_REQUESTS_PER_MINUTE);
  const inFlight = createLimiter({ concurrency: settings.concurrency });

  return (request, signal) => {
    const sheets = safetyOf(request) === "read" ? reads : writes;
    const quota = request.api === "sheets" ? sheets : drive;
    // The quota comes first, so a request that waits for it holds up no other kind.
    const inTurn: InTurn = (send) => quota.run(() => inFlight.run(send, { signal }), { signal });
    return deliver(request, inTurn, settings, signal);
  };
}

async function deliver(
  request: GoogleRequest,
  inTurn: InTurn,
  settings: Settings,
  signal: AbortSignal,
): Promise<Answer> {
  const safety = safetyOf(request);
  const url = urlOf(request, settings.endpoints);
  const timed = withTimeout(exchange, settings.timeoutMs, "request to Google", {
    readOnly: safety === "read",
  });
  const retryForMs = Math.min(MINUTE_MS, settings.timeoutMs);
  let firstSentAt: number | undefined;
  let lastSentAt = 0;
  let grant = await authorize(settings, { signal });
  let renewed = false;
  let faults = 0;
  let doubt: unknown;

  function send(): Promise<Answer> {
    lastSentAt = Date.now();
    // The wait for a turn may take a minute by itself, and must not use up the time for retries.
    firstSentAt ??= lastSentAt;
    return timed(url, request, grant.accessToken, signal);
  }

  async function attempt(): Promise<Answer> {
    try {
      return await inTurn(send);
    } catch (error) {
      if (leavesDoubt(error)) doubt = error;
      if (renewed || !(error instanceof HttpError && error.status === 401)) throw error;
    }
    // A token can be revoked before it expires. Google did nothing, so even a write goes again.
    renewed = true;
    grant = await authorize(settings, { signal, rejected: grant.accessToken });
    return attempt();
  }

  function shouldRetry(error: unknown): boolean {
    if (firstSentAt === undefined || Date.now() - firstSentAt > retryForMs) return false;
    if (error instanceof ToolTimeoutError) return false;
    if (isThrottled(error)) return true;
    const wasSlow = ranOutOfTime(error) || Date.now() - lastSentAt > QUICK_FAULT_MS;
    const mayRepeat = safety === "read" || (safety === "idempotent" && !wasSlow);
    const isSafe = neverConnected(error) || (leavesDoubt(error) && mayRepeat);
    return isSafe && ++faults < MAX_FAULTS;
  }

  try {
    return await retry(attempt, {
      attempts: MAX_ATTEMPTS,
      baseDelayMs: settings.firstBackoffMs,
      maxDelayMs: retryForMs,
      shouldRetry,
      signal,
    });
  } catch (error) {
    signal.throwIfAborted();
    // Whatever ended the last try, an earlier one may have landed.
    throw doubt && safety !== "read" ? outcomeUnknown(doubt) : explain(error, grant.account);
  }
}
