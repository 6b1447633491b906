// Never run. The type checker proves here what is inferred, and what must not compile.
import { createSluice, defineTool, reply } from "@mcp-sluice/kit";
import { withOutputControl } from "@mcp-sluice/output";
import { responseEnvelope } from "@mcp-sluice/schemas";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { z } from "zod";
import type { Note } from "./app.js";
import { notes } from "./kit-actions.js";

// Unlike `satisfies`, this refuses a value whose type has decayed to `any`.
declare function hasType<Expected>(): <Actual extends Expected>(
  value: Actual,
  ...mustNotBeAny: 0 extends 1 & Actual ? [never] : []
) => void;

const double = defineTool({
  name: "double",
  description: "Double a number.",
  effect: "read",
  input: z.object({ n: z.number().default(1) }),
  run: async ({ n }) => n * 2,
});

hasType<number>()(await double.call({}));
hasType<Note[]>()(await notes.call("list"));
hasType<{ removed: string }>()(await notes.call("remove", { id: "1" }));

// @ts-expect-error -- the result is a number
hasType<string>()(await double.call({}));
// @ts-expect-error -- there is no such action
await notes.call("rename", {});
// @ts-expect-error -- id is required
await notes.call("remove");
// @ts-expect-error -- id is a string
await notes.call("remove", { id: 1 });

const { response } = responseEnvelope({ total: z.number() }).parse({});
hasType<number>()(response.success ? response.total : response.error.code.length);

const secondGeneration = new McpServer({ name: "notes", version: "1.0.0" });
createSluice().register(secondGeneration, [double, notes]);
await secondGeneration.connect(withOutputControl(new StdioServerTransport()));
hasType<StreamableHTTPServerTransport>()(withOutputControl(new StreamableHTTPServerTransport()));

const typed = createSluice({ context: ({ auth }) => ({ user: auth?.token ?? "" }) });
const needsUser = typed.defineTool({
  name: "whoami",
  description: "Say who is calling.",
  effect: "read",
  input: toStandardJsonSchema(v.object({ times: v.number() })),
  output: z.object({ name: z.string() }),
  run: ({ times }, { context }) => ({ name: context.user.repeat(times) }),
});
const alsoNeedsUser = defineTool({
  name: "users",
  description: "Work with users.",
  actions: { me: typed.action({ effect: "read", run: (_, { context }) => context.user }) },
});
hasType<{ name: string }>()(await needsUser.call({ times: 1 }, { context: { user: "a" } }));
typed.register(secondGeneration.server, [needsUser, alsoNeedsUser, double, notes]);

// @ts-expect-error -- times is a number
await needsUser.call({ times: "1" });
// @ts-expect-error -- this value makes no such context
createSluice().register(secondGeneration, [needsUser]);
// @ts-expect-error -- nor for an action
createSluice().register(secondGeneration, [alsoNeedsUser]);

const wrongOutput = {
  name: "a",
  description: "a",
  effect: "read",
  output: z.object({ n: z.number() }),
} as const;
// @ts-expect-error -- the result does not fit the output schema
defineTool({ ...wrongOutput, run: () => ({ n: "1" }) });

const Status = z.object({ status: z.enum(["open", "done"]), pair: z.tuple([z.int(), z.string()]) });
const literal = { name: "a", description: "a", effect: "read", output: Status } as const;
defineTool({ ...literal, run: async () => ({ status: "done", pair: [1, "a"] }) });
defineTool({ ...literal, run: async (_input) => reply({ status: "open", pair: [1, "a"] }) });
const status = defineTool({ ...literal, run: () => ({ status: "open", pair: [1, "a"] }) });
hasType<"open" | "done">()((await status.call()).status);

createSluice().register(secondGeneration, [double]).double?.disable();
