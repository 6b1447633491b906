// What the soak sends. Each step checks its own answer, and says how many calls it made.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expectAnswer } from "../measure.js";
import type { Running } from "../servers.js";

const PROMPTS = 40;

export type Step = (server: Running, n: number) => Promise<number>;

type Args = Record<string, unknown>;

function gives(tool: string, args: (n: number) => Args, expected: (n: number) => string): Step {
  return async (server, n) => {
    const [text = ""] = await server.call(tool, args(n));
    expectAnswer(text.includes(expected(n)), `${tool} gave ${text.slice(0, 200)}`);
    return 1;
  };
}

function fails(tool: string, args: (n: number) => Args, cause: string): Step {
  return async (server, n) => {
    const outcome = await server.call(tool, args(n)).then(() => "a success", String);
    expectAnswer(outcome.includes(cause), `${tool} gave ${outcome.slice(0, 200)}`);
    return 1;
  };
}

function isCancelled(name: string, args: Args): Step {
  return async ({ client }) => {
    const call = client.callTool({ name, arguments: args }, undefined, {
      signal: AbortSignal.timeout(5),
    });
    expectAnswer(
      await call.then(
        () => false,
        () => true,
      ),
      `${name} was not cancelled`,
    );
    return 1;
  };
}

function readsBack(
  tool: string,
  args: (n: number) => Args,
  followUp: Args,
  expected: (n: number) => string,
): Step {
  return async (server, n) => {
    const id = /"id":"(\w+)"/.exec((await server.call(tool, args(n))).at(-1) ?? "")?.[1];
    return 1 + (await gives("read_result", () => ({ id, ...followUp }), expected)(server, n));
  };
}

/** A project with code and a transcript. Returns its root. */
export function writeProject(home: string): string {
  const root = join(home, "project");
  const transcripts = join(home, "projects", root.replace(/[^A-Za-z\d]/g, "-"));
  const prompts = Array.from({ length: PROMPTS }, (_, n) => ({
    type: "user",
    uuid: `u${n}`,
    message: { content: `prompt ${n}.` },
  }));
  for (const folder of [root, transcripts]) mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(transcripts, "s.jsonl"),
    prompts.map((prompt) => JSON.stringify(prompt)).join("\n"),
  );
  writeFileSync(
    join(root, "cart.ts"),
    "export function totalPrice(items) {\n  return items.length;\n}\n",
  );
  return root;
}

const all = { pattern: ".*" };

export const SERVER_MIX: Step[] = [
  gives(
    "query_user_messages",
    (n) => ({ pattern: `prompt ${n % PROMPTS}\\.` }),
    (n) => `prompt ${n % PROMPTS}.`,
  ),
  gives(
    "query_user_messages",
    (n) => ({ ...all, jq_filter: `{n: ${n}, count: length}` }),
    (n) => `{"n":${n},"count":${PROMPTS}}`,
  ),
  gives(
    "query_user_messages",
    (n) => ({ ...all, jq_filter: `length as $count | $count + ${n}` }),
    (n) => String(PROMPTS + n),
  ),
  readsBack(
    "query_user_messages",
    () => all,
    { offset: PROMPTS - 1 },
    () => "prompt 0.",
  ),
  gives(
    "search_code",
    () => ({ query: "total price" }),
    () => "cart.ts",
  ),
  gives(
    "create_project",
    (n) => ({ id: `p${n}`, name: "Soak" }),
    (n) => `p${n}`,
  ),
  gives(
    "get_failure_status",
    () => ({}),
    () => '"halted":false',
  ),
  isCancelled("wait_for_activity", { timeoutSeconds: 30 }),
  fails("get_project", (n) => ({ projectId: `none${n}` }), "PROJECT_NOT_FOUND"),
  fails("query_tools", (n) => ({ [`key${n}`]: 1 }), "VALIDATION_ERROR"),
  fails("query_tools", (n) => ({ jq_filter: `map(${n}` }), "VALIDATION_ERROR"),
  fails("query_tools", () => ({ jq_filter: ".a" }), "JQ_ERROR"),
  fails("query_tools_advanced", (n) => ({ where: `size > ${n}` }), "position 1"),
  fails("read_result", (n) => ({ id: `gone${n}` }), "NOT_FOUND"),
  fails("no_such_tool", () => ({}), "Unknown tool"),
];

export const PROXY_MIX: Step[] = [
  gives(
    "echo",
    (n) => ({ message: `call ${n}` }),
    (n) => `Echo: call ${n}`,
  ),
  gives(
    "get-sum",
    (n) => ({ a: String(n), b: 1 }),
    (n) => ` is ${n + 1}`,
  ),
  gives(
    "echo",
    (n) => ({ message: `${n}`, jq_filter: "ascii_upcase" }),
    (n) => `ECHO: ${n}`,
  ),
  readsBack(
    "echo",
    (n) => ({ message: `${"a line\n".repeat(200)}end ${n}`, max_output_bytes: 512 }),
    { grep: "end" },
    (n) => `end ${n}`,
  ),
  isCancelled("trigger-long-running-operation", { duration: 5, steps: 1 }),
  fails("get-sum", () => ({ a: "many" }), "Invalid"),
  fails("echo", () => ({ message: "x", jq_filter: "map(" }), "VALIDATION_ERROR"),
  fails("read_result", (n) => ({ id: `gone${n}` }), "NOT_FOUND"),
  fails("no_such_tool", () => ({}), "not found"),
];
