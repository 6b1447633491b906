// What the bare SDK can do stays possible through the kit.
import { setTimeout as delay } from "node:timers/promises";
import { UrlElicitationRequiredError } from "@modelcontextprotocol/sdk/types.js";
import {
  acceptedContent,
  inputRequired,
  UrlElicitationRequiredError as UrlRequired2,
} from "@modelcontextprotocol/server";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { errorOf, texts } from "../../../test/helpers.js";
import { reply } from "../src/index.js";
import { HOSTS, serve, tool } from "./hosts.js";

const Name = z.object({ name: z.string() });

describe.each(HOSTS)("on %s", (host) => {
  test("a person is asked twice, and may take longer than the timeout", async () => {
    const greet = tool("greet", async (_, { elicit }) => {
      const first = await elicit({ message: "First?", requestedSchema: Name });
      const last = await elicit({ message: "Last?", requestedSchema: Name });
      return `${first.content.name} ${last.content.name}`;
    });
    const answer = vi.fn(({ message }) =>
      delay(250, { action: "accept", content: { name: message.slice(0, -1) } }),
    );
    const { call } = await serve([greet], { host, answer, timeoutMs: 200 });
    expect(texts(await call("greet"))).toEqual(["First Last"]);
    expect(answer).toHaveBeenCalledTimes(2);
  });

  test("a client that takes no questions gives an ordinary error", async () => {
    const { call } = await serve([tool("ask", (_, { elicit }) => elicit({ message: "Sure?" }))], {
      host,
    });
    expect(errorOf(await call("ask")).code).toBe("CANNOT_ASK");
  });

  test("a person is sent to a page", async () => {
    const run = (_, { elicit }) =>
      elicit({ mode: "url", message: "Sign in", url: "https://example.com" });
    const { call } = await serve([tool("open", run)], {
      host,
      answer: () => ({ action: "decline" }),
    });
    expect(texts(await call("open"))).toEqual(['{"action":"decline"}']);
  });

  test("a result carries _meta and a text resource", async () => {
    const resource = { type: "resource", resource: { uri: "note://1", text: "Hello" } };
    const run = () => reply("ok", { meta: { trace: "7" }, attachments: [resource] });
    const result = await (await serve([tool("note", run)], { host })).call("note");
    expect(result).toMatchObject({ _meta: { trace: "7" }, content: [{ text: "ok" }, resource] });
  });

  test("tools come and go", async () => {
    const { handles, list } = await serve([tool("a", () => 1), tool("b", () => 2)], { host });
    const names = async () => (await list()).map(({ name }) => name).join();
    handles.a.disable();
    handles.b.remove();
    expect(await names()).toBe("read_result");
    handles.a.enable();
    expect(await names()).toBe("a,read_result");
  });

  test("an address with a random state is opened once, and a form keeps its formats", async () => {
    const signUp = tool("sign_up", async (_, { elicit }) => {
      await elicit({
        mode: "url",
        message: "Sign in.",
        url: `https://example.com/?state=${Math.random()}`,
      });
      return (await elicit({ message: "Who?", requestedSchema: z.object({ email: z.email() }) }))
        .content.email;
    });
    const answer = vi.fn(({ mode }) => ({
      action: "accept",
      ...(mode === "form" && { content: { email: "a@example.com" } }),
    }));
    const { call } = await serve([signUp], { host, answer });
    expect(texts(await call("sign_up"))).toEqual(["a@example.com"]);
    expect(answer).toHaveBeenCalledTimes(2);
    expect(answer.mock.lastCall[0].requestedSchema.properties).toEqual({
      email: { type: "string", format: "email" },
    });
  });

  test("a tool that is not enabled for a caller is not listed", async () => {
    const forOthers = tool("hidden", () => 1, {
      enabled: ({ clientName }) => clientName !== "test",
    });
    const { listed, call } = await serve(
      [forOthers, tool("shown", () => 1, { enabled: () => true })],
      { host },
    );
    expect(listed.map(({ name }) => name)).toEqual(["shown", "read_result"]);
    expect(errorOf(await call("hidden")).code).toBe("NOT_FOUND");
  });
});

test.each(HOSTS.slice(0, 4))(
  "on %s, a log reaches the client at the level that it set",
  async (host) => {
    const run = (_, { log }) => ["debug", "error"].map((level) => log(level, level));
    const { client, call } = await serve([tool("work", run)], { host });
    const logged = [];
    client.setNotificationHandler("notifications/message", ({ params }) =>
      logged.push(params.data),
    );
    await client.setLoggingLevel("warning");
    await call("work");
    expect(logged).toEqual(["error"]);
  },
);

test.each(HOSTS.slice(1))("on %s, icons are listed", async (host) => {
  const icons = [{ src: "https://example.com/a.png" }];
  expect((await serve([tool("a", () => 1, { icons })], { host })).listed[0].icons).toEqual(icons);
});

test.each(["McpServer 2.x", "2026-07-28"])(
  "on %s, the SDK's own inputRequired asks the person",
  async (host) => {
    const run = (_, { host: { mcpReq } }) =>
      acceptedContent(mcpReq.inputResponses, "who")?.name ??
      inputRequired({
        inputRequests: { who: inputRequired.elicit({ message: "Who?", requestedSchema: Name }) },
      });
    const answer = () => ({ action: "accept", content: { name: "Ada" } });
    expect(texts(await (await serve([tool("who", run)], { host, answer })).call("who"))).toEqual([
      "Ada",
    ]);
  },
);

test("a question that cannot be put on SDK 1.x is an ordinary error", async () => {
  const tools = [
    tool("ask", (_, { elicit }) => elicit({ message: "Sure?" })),
    tool("newer", () => inputRequired({ requestState: "1" })),
  ];
  const { call } = await serve(tools, {
    answer: () => Promise.reject(new Error("The dialog was closed.")),
  });
  for (const { name } of tools) expect(errorOf(await call(name)).code).toBe("CANNOT_ASK");
});

test("a question is asked even if run catches what it throws", async () => {
  const run = (_, { elicit }) =>
    elicit({ message: "Sure?" }).then(
      ({ action }) => action,
      () => "swallowed",
    );
  const { call } = await serve([tool("ask", run)], {
    host: "2026-07-28",
    answer: () => ({ action: "decline" }),
  });
  expect(texts(await call("ask"))).toEqual(["decline"]);
});

test.each([
  ["McpServer 1.x", UrlElicitationRequiredError],
  ["McpServer 2.x", UrlRequired2],
])("on %s, a required visit to a URL is an error of the protocol", async (host, Required) => {
  const elicitations = [
    { mode: "url", message: "Sign in", url: "https://example.com", elicitationId: "1" },
  ];
  const { call, sluice } = await serve(
    [tool("open", () => Promise.reject(new Required(elicitations)))],
    { host },
  );
  await expect(call("open")).rejects.toMatchObject({ code: -32042, data: { elicitations } });
  expect((await sluice.failures.status()).incidents).toEqual([]);
});

test("tool.call takes a context and a person's answers, and shows the whole reply", async () => {
  const greet = tool("greet", async (_, { context, elicit }) => {
    const { content } = await elicit({ message: "Who?", requestedSchema: Name });
    return reply(`${context} ${content.name}`, { notes: ["Polite."] });
  });
  const onReply = vi.fn();
  const elicit = () => ({ action: "accept", content: { name: "Ada" } });
  expect(await greet.call({}, { context: "Hello", elicit, onReply })).toBe("Hello Ada");
  expect(onReply.mock.calls[0][0].notes).toEqual(["Polite."]);
});

test("a list that depends on the caller is never cached in public", async () => {
  const cacheHints = { "tools/list": { ttlMs: 60_000, cacheScope: "public" } };
  const tools = [tool("mine", () => 1, { enabled: () => true })];
  const { client } = await serve(tools, { host: "2026-07-28", serverOptions: { cacheHints } });
  expect(await client.listTools()).toMatchObject({ ttlMs: 60_000, cacheScope: "private" });
});
