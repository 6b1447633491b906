import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { failure } from "../../../packages/tools-sheets/test/support/answers.js";
import { approve, startEmulator } from "../../../packages/tools-sheets/test/support/emulator.js";
import {
  expiredLogin,
  jsonFile,
  OAUTH_CLIENT,
  SERVICE_KEY,
  startGoogle,
} from "../../../packages/tools-sheets/test/support/google.js";
import { CLI, launch, sluice } from "../../../test/cli.js";
import { errorOf, scratchFolder, texts } from "../../../test/helpers.js";

const SERVE = ["--tools", "sheets"];

const at = (endpoint, stateDir = scratchFolder()) => ({
  SLUICE_SHEETS_ENDPOINT: endpoint,
  SLUICE_SHEETS_KEY_FILE: "",
  SLUICE_SHEETS_CLIENT_FILE: "",
  SLUICE_HOME: stateDir,
});
const request = (action, fields) => ({ request: { action, spreadsheet: "book1", ...fields } });

test("50 calls from three processes make one refresh, when a token expires and when it is revoked", async () => {
  const google = await startGoogle();
  // Slow enough that all three are waiting at once.
  google.onGrant = () => setTimeout(500);
  const environment = at(google.url, expiredLogin(google.url));
  const servers = await Promise.all([1, 2, 3].map(() => launch(SERVE, environment)));
  async function readFiftyTimes() {
    const read = request("read", { range: "Sales!A1" });
    const calls = Array.from({ length: 50 }, (_, n) => servers[n % 3].call("sheets_values", read));
    return (await Promise.all(calls)).map((result) => texts(result)[0]);
  }
  const answers = Array(50).fill(expect.stringContaining("Region"));

  expect(await readFiftyTimes()).toEqual(answers);
  expect(google.grants).toHaveLength(1);
  expect(google.requests.map(({ token }) => token)).toEqual(Array(50).fill("token1"));

  google.revoked.add("token1");
  expect(await readFiftyTimes()).toEqual(answers);
  expect(google.grants).toHaveLength(2);
});

test("the flags reach the toolset", async () => {
  const google = await startGoogle();
  const flags = [
    "--sheets-key-file",
    jsonFile(SERVICE_KEY),
    "--sheets-max-cells",
    "5",
    "--sheets-allow-public-links",
  ];
  const { call } = await launch([...SERVE, ...flags], at(google.url));
  expect(
    errorOf(await call("sheets_values", request("clear", { range: "A1:A6" }))).message,
  ).toContain("cap is 5");
  expect(
    (await call("sheets_sharing", request("set_link_sharing", { role: "reader" }))).isError,
  ).toBeFalsy();
  const transfer = request("transfer_ownership", { email: "bob@example.com" });
  expect(errorOf(await call("sheets_sharing", transfer)).code).toBe("NOT_ALLOWED");
});

test("--concurrency bounds the requests to Google, and --timeout-ms ends one", async () => {
  const google = await startGoogle();
  const flags = ["--sheets-key-file", jsonFile(SERVICE_KEY)];
  const read = ({ call }) => call("sheets_values", request("read", { range: "Sales!A1" }));
  const [narrow, hasty] = await Promise.all([
    launch([...SERVE, ...flags, "--concurrency", "2"], at(google.url)),
    launch([...SERVE, ...flags, "--timeout-ms", "300", "--root", scratchFolder()], at(google.url)),
  ]);
  let [open, most] = [0, 0];
  google.override = async () => {
    most = Math.max(most, ++open);
    await setTimeout(150);
    open--;
  };
  await Promise.all(Array(6).fill(narrow).map(read));
  expect([google.requests.length, most]).toEqual([6, 2]);

  google.override = () => "hang";
  expect(errorOf(await read(hasty))).toMatchObject({
    code: "TOOL_FAILURE",
    message: expect.stringContaining("300 ms"),
  });
});

test("under --timeout-ms, waiting is BUSY and a slow write is in doubt, and neither halts", async () => {
  const google = await startGoogle();
  const flags = ["--sheets-key-file", jsonFile(SERVICE_KEY), "--root", scratchFolder()];
  const limits = "--timeout-ms 1500 --sheets-requests-per-minute 2 --on-failure halt".split(" ");
  const { call } = await launch([...SERVE, ...flags, ...limits], at(google.url));
  const codeOf = async (tool, ...args) => errorOf(await call(tool, request(...args))).code;
  const rows = { range: "Sales", values: [["x"]] };

  google.override = ({ method }) => (method === "POST" ? "hang" : undefined);
  expect(await codeOf("sheets_values", "append", rows)).toBe("OUTCOME_UNKNOWN");
  await call("sheets_values", request("read", { range: "Sales!A1" }));

  // Both of the minute's reads are spent, and Drive, which has its own quota, is throttled.
  google.override = () => failure(429);
  expect(
    await Promise.all([
      codeOf("sheets_values", "read", { range: "Sales!A1" }),
      codeOf("sheets_values", "append", rows),
      codeOf("sheets_values", "append", { ...rows, dry_run: true }),
      codeOf("sheets_comments", "list"),
    ]),
  ).toEqual(Array(4).fill("BUSY"));
  expect(google.changes()).toHaveLength(1);

  google.override = () => undefined;
  expect((await call("sheets_comments", request("add", { content: "Why?" }))).isError).toBeFalsy();
});

test("the wait for a slot does not count towards --timeout-ms", async () => {
  const google = await startGoogle();
  const flags = ["--sheets-key-file", jsonFile(SERVICE_KEY), "--root", scratchFolder()];
  const limits = ["--timeout-ms", "1500", "--concurrency", "1"];
  const { call } = await launch([...SERVE, ...flags, ...limits], at(google.url));
  google.override = () => setTimeout(200);
  const read = () => call("sheets_values", request("read", { range: "Sales!A1" }));
  const results = await Promise.all(Array.from({ length: 10 }, read));
  expect(results.filter(({ isError }) => isError)).toEqual([]);
});

test("sluice sheets login signs in, and a server that was already running uses the login", async () => {
  const environment = at(await startEmulator());
  const { call } = await launch(SERVE, environment);
  const create = () => call("sheets_spreadsheet", { request: { action: "create", title: "Plan" } });
  expect(errorOf(await create()).suggestion).toContain("sluice sheets login");

  const args = [CLI, "sheets", "login", "--client-file", jsonFile({ installed: OAUTH_CLIENT })];
  const login = spawn(process.execPath, args, { env: { ...process.env, ...environment } });
  onTestFinished(() => void login.kill());
  const ended = Promise.all([text(login.stdout), once(login, "exit")]);
  for await (const line of createInterface(login.stderr)) {
    if (line.startsWith("http")) await approve(line);
  }
  expect(await ended).toEqual([expect.stringContaining("Signed in"), [0, null]]);
  expect(texts(await create())[0]).toContain("Plan");
});

test("login without a client says how to get one", async () => {
  const { status, stderr } = sluice(["sheets", "login"], { env: at((await startGoogle()).url) });
  expect([status, stderr]).toEqual([2, expect.stringContaining("Desktop app")]);
});
