// Connections to PostgreSQL: which TLS they use, and what becomes of them if the server freezes.
import { errorCode, errorMessage } from "@mcp-sluice/internal/errors";
import pg from "pg";

const POOL_SIZE = 10;
const CONNECT_TIMEOUT_MS = 10_000;
const KEEP_ALIVE_MS = 10_000;
const PROBE_AFTER_MS = 2000;
const PROBE_TIMEOUT_MS = 5000;

export const FROZEN = "SLUICE_FROZEN";

const SSL_MODE = /([?&])sslmode=([\w-]+)/;
const SYSTEM_AUTHORITIES = /([?&])sslrootcert=system(?:&|$)/;
const ON_THIS_MACHINE = /^(?:\/.*|localhost|127\.0\.0\.1|\[?::1\]?)$/;
const UNVERIFIED = "uselibpqcompat=true&sslmode=require";

// What libpq settles for in each mode, best first. `require` still checks against an `sslrootcert`.
const WEAKER_MODES = new Map([
  ["verify-ca", ["uselibpqcompat=true&sslmode=verify-ca"]],
  ["require", [UNVERIFIED]],
  ["prefer", [UNVERIFIED, "sslmode=disable"]],
  ["allow", [UNVERIFIED, "sslmode=disable"]],
]);

/** The certificate is verified if it can be. Settling for less, as libpq does, is said on stderr. */
export async function openPool(given: string): Promise<pg.Pool> {
  const url = asPgReadsIt(given);
  const [, , mode = ""] = SSL_MODE.exec(url) ?? [];
  const weaker = WEAKER_MODES.get(mode);
  if (!weaker || url.includes("uselibpqcompat=")) return newPool(url);

  const withMode = (settings: string): string => url.replace(SSL_MODE, `$1${settings}`);
  let problem: unknown;
  for (const settings of ["sslmode=verify-full", ...weaker]) {
    const pool = newPool(withMode(settings));
    try {
      (await pool.connect()).release();
      if (problem) warnOfWeakerTls(mode, problem);
      return pool;
    } catch (error) {
      await pool.end();
      if (!isTlsProblem(error)) throw error;
      problem = error;
    }
  }
  throw problem;
}

/** libpq also takes the mode from the environment, and `system` for the usual authorities. */
function asPgReadsIt(url: string): string {
  const usesSystem = SYSTEM_AUTHORITIES.test(url);
  const plain = url.replace(SYSTEM_AUTHORITIES, "$1").replace(/[?&]$/, "");
  // With a certificate's file and no mode, pg already insists on verified TLS.
  const isSettled = process.env.PGSSLMODE
    ? /[?&]ssl(?:mode)?=/
    : /[?&]ssl(?:mode|rootcert|cert|key)?=/;
  if (!usesSystem && isSettled.test(plain)) return plain;
  // Anyone can get a certificate from those authorities, so only the host's name proves anything.
  const mode = usesSystem ? "verify-full" : process.env.PGSSLMODE || defaultMode(plain);
  if (!mode) return plain;
  if (SSL_MODE.test(plain)) return plain.replace(SSL_MODE, `$1sslmode=${mode}`);
  return `${plain}${plain.includes("?") ? "&" : "?"}sslmode=${mode}`;
}

/** libpq prefers TLS. On this machine it protects nothing, and would only bring a warning. */
function defaultMode(url: string): string | undefined {
  const { host } = new pg.Client({ connectionString: url });
  return ON_THIS_MACHINE.test(host) ? undefined : "prefer";
}

export function isTlsProblem(error: unknown): boolean {
  // pg gives no code to its error for a server without TLS.
  return (
    /CERT|UNABLE_TO_VERIFY/.test(String(errorCode(error))) ||
    errorMessage(error) === "The server does not support SSL connections"
  );
}

function warnOfWeakerTls(mode: string, problem: unknown): void {
  process.emitWarning(
    `PostgreSQL's identity was not verified (${errorMessage(problem)}), which sslmode=${mode} allows. To refuse such a server, set sslmode=verify-full.`,
    { code: "SLUICE_UNVERIFIED_DATABASE" },
  );
}

function newPool(url: string): pg.Pool {
  const pool = new pg.Pool({
    connectionString: url,
    max: POOL_SIZE,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: KEEP_ALIVE_MS,
    allowExitOnIdle: true,
    fallback_application_name: "sluice",
  });
  // With no listener, a dropped connection would end the process. The pool discards it, and a
  // query that was using it fails by itself.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));
  endIfFrozen(pool, url);
  return pool;
}

/**
 * A paused server keeps its connections open and never answers. A limit on queries would also end a
 * long migration, so a slow query is given up only when the server greets no new connection either.
 */
function endIfFrozen(pool: pg.Pool, url: string): void {
  const timers = new Map<pg.PoolClient, NodeJS.Timeout>();
  let probing: Promise<boolean> | undefined;

  async function check(client: pg.PoolClient, timer: NodeJS.Timeout): Promise<void> {
    probing ??= isFrozen(url).finally(() => {
      probing = undefined;
    });
    const frozen = await probing;
    if (timers.get(client) !== timer) return;
    if (!frozen) return void timer.refresh();
    const error = Object.assign(new Error("it has stopped answering"), { code: FROZEN });
    client.connection.stream.destroy(error);
  }

  pool.on("acquire", (client) => {
    const timer = setTimeout(() => void check(client, timer), PROBE_AFTER_MS).unref();
    timers.set(client, timer);
  });
  pool.on("release", (_error, client) => {
    clearTimeout(timers.get(client));
    timers.delete(client);
  });
}

async function isFrozen(url: string): Promise<boolean> {
  const probe = new pg.Client({ connectionString: url, connectionTimeoutMillis: PROBE_TIMEOUT_MS });
  probe.on("error", () => {});
  // Even a refusal shows that the server lives. pg gives its timeout no code.
  const frozen = await probe.connect().then(
    () => false,
    (error: unknown) => errorMessage(error) === "timeout expired",
  );
  void probe.end();
  return frozen;
}
