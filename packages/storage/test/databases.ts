// Gives each test a database of its own, of each kind that is at hand.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import pg from "pg";
import { onTestFinished } from "vitest";
import { scratchFolder } from "../../../test/helpers.js";

export const POSTGRES_URL = process.env.SLUICE_TEST_DATABASE_URL;
export const DIALECTS = POSTGRES_URL ? ["sqlite", "postgres"] : ["sqlite"];

/** Options for `openStorage`. On PostgreSQL it is a new schema, which is dropped afterwards. */
export async function newDatabase(dialect) {
  if (dialect === "sqlite") return { stateDir: scratchFolder() };
  const schema = `test_${randomUUID().replaceAll("-", "")}`;
  await administer(`create schema ${schema}`);
  onTestFinished(() => administer(`drop schema ${schema} cascade`));
  const url = new URL(POSTGRES_URL);
  url.searchParams.set("options", `-c search_path=${schema}`);
  url.searchParams.set("application_name", schema);
  return { url: url.href };
}

/** The environment that points the CLI at such a database. */
export function environmentFor({ url = "", stateDir = scratchFolder() }) {
  return { SLUICE_HOME: stateDir, SLUICE_DATABASE_URL: url };
}

/** Ends this database's connections as a server that is shutting down does. */
export function terminateConnections({ url }) {
  return administer(
    "select pg_terminate_backend(pid, 5000) from pg_stat_activity where application_name = $1",
    [new URL(url).searchParams.get("application_name")],
  );
}

export async function administer(query, values?) {
  const client = new pg.Client(POSTGRES_URL);
  await client.connect();
  await client.query(query, values).finally(() => client.end());
}

/** A relay to the test's database that can go down, freeze, or lose the answer to a commit. */
export async function unreliableLink({ url }) {
  const target = new URL(url);
  const relayed = new URL(url);
  const sockets = new Set();
  let losesCommit = false;
  let isFrozen = false;

  const server = createServer((near) => {
    const far = connect(Number(target.port || 5432), target.hostname);
    let hasCommitted = false;
    near.on("data", (bytes) => {
      hasCommitted = losesCommit && bytes.includes("commit\0");
      if (!isFrozen) far.write(bytes);
    });
    far.on("data", (bytes) => (hasCommitted ? near.destroy() : near.write(bytes)));
    for (const socket of [near, far]) {
      sockets.add(socket);
      socket.setNoDelay().on("error", () => {});
      socket.on("close", () => [near, far].map((end) => end.destroy()));
    }
  });
  const up = (port = Number(relayed.port)) => once(server.listen(port, "127.0.0.1"), "listening");
  const down = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  await up(0);
  onTestFinished(down);
  relayed.host = `127.0.0.1:${server.address().port}`;
  return {
    url: relayed.href,
    up,
    down,
    loseCommits: (isOn) => (losesCommit = isOn),
    freeze: (isOn) => (isFrozen = isOn),
  };
}
