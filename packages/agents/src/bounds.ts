// Output control for tools of any framework. Each step is a call through the proxy's output stage.
import { type Fields, fieldsOf, isRecord } from "@mcp-sluice/internal/json";
import {
  READ_TOOL_NAME,
  readListedTool,
  type ToolReply,
  type Tools,
} from "@mcp-sluice/internal/mcp";
import { matchesAny } from "@mcp-sluice/internal/text";
import { describeOutputParams, readResultTool } from "@mcp-sluice/output";
import { conversations, type Origin } from "./conversations.js";
import type { WrapToolsOptions } from "./options.js";
import { canBeExtended, toStrict, withOptional } from "./schemas.js";

export interface Call extends Origin {
  /** The tool's own arguments. */
  args: unknown;
  /** The output parameters that the model gave. */
  params: Fields;
}

/** What the model is shown in place of a tool's own text. */
export interface Shown {
  text: string;
  isError: boolean;
  /** The id of the stored result, if the text is only a part of one. */
  id: string | undefined;
  /** It names an earlier result of a run that has no owner, so no other run may be shown it. */
  isPrivate: boolean;
}

interface Described {
  name: string;
  /** Without it, the tool is bounded but takes no output parameters. */
  schema?: Fields;
  isStrict: boolean;
  /** Those of an MCP tool. */
  annotations?: unknown;
}

export interface BoundTool {
  /** The schema with the output parameters, unless it could take none. */
  schema: Fields | undefined;
  split(input: unknown): Pick<Call, "args" | "params">;
  /** The reason why the tool must not run. There is no promise where nothing needs checking. */
  refusal(call: Call): Promise<Shown | undefined> | undefined;
  /** Undefined for a result that fits, and of which nothing was asked. */
  fit(call: Call, texts: string[], isError?: boolean): Promise<Shown | undefined>;
  /** Throws the error itself if its message fits, and otherwise a shorter one that it causes. */
  rethrow(call: Call, error: unknown): Promise<never>;
}

export interface Bounds {
  isPassed(name: string): boolean;
  bind(tool: Described): BoundTool;
  reader: {
    name: string;
    description: string;
    canRead(id: string, origin: Origin): Promise<boolean>;
    schema(isStrict: boolean): Fields;
    read(args: unknown, origin: Origin): Promise<Shown>;
  };
}

// The stage hands this kind of reply back unread, so a call with it runs the checks alone.
const NOT_YET_RUN: ToolReply = { kind: "input_required", result: {} };

// `wrapClient` takes these. Someone who gives one relies on it, so it must not be missing in silence.
const PROXY_OPTIONS = ["include", "exclude", "timeoutMs", "concurrency", "onFailure"];

/** Refuses what is no collection of tools, such as the promise of one. */
export function checkTools(isRight: boolean, shape: string): void {
  if (!isRight) {
    throw new TypeError(`wrapTools takes ${shape}. If you gave it a promise, add await.`);
  }
}

export function createBounds(toolNames: string[], given: WrapToolsOptions): Bounds {
  const foreign = PROXY_OPTIONS.find((name) => fieldsOf(given)[name] !== undefined);
  if (foreign) {
    throw new TypeError(
      `wrapTools only bounds results, so it cannot honour ${foreign}. Use wrapClient of @mcp-sluice/proxy.`,
    );
  }
  const { listParams = ["jq_filter"], pass = [], readToolName: wanted = READ_TOOL_NAME } = given;
  const readToolName = toolNames.includes(wanted) ? `sluice_${wanted}` : wanted;
  const options = { ...given, readToolName };
  const conversationOf = conversations(options);
  // This refuses a bad option now, and not in the middle of a run.
  conversationOf({});
  const offered = Object.entries(describeOutputParams(listParams, options));
  const listing = readResultTool(options);

  /** What the stage answers, if that is anything but the reply that it is given. */
  async function throughStage(
    name: string,
    call: Call,
    tools: Tools,
    reply: ToolReply,
  ): Promise<Shown | undefined> {
    const conversation = conversationOf(call);
    const earlier = conversation.ids();
    const answer = await conversation.stage.call(
      {
        name,
        args: { ...fieldsOf(call.args), ...call.params },
        client: { name: undefined, showsApps: false },
        serverName: () => undefined,
        owner: undefined,
        remote: false,
        signal: call.signal ?? new AbortController().signal,
        tools: async () => tools,
        freshTools: async () => tools,
        knownTools: () => tools,
      },
      async () => reply,
    );
    if (answer === reply || answer.kind !== "result") return undefined;
    const texts = [answer.result.content].flat().map((block) => String(fieldsOf(block).text));
    // A notice's last line is the call that reads on.
    const [, id] = /"id":"(\w+)/.exec(texts.slice(1).at(-1)?.split("\n").at(-1) ?? "") ?? [];
    const text = texts.join("\n");
    const isPrivate = earlier.some((each) => text.includes(each));
    return { text, isError: answer.result.isError === true, id, isPrivate };
  }

  function bind({ name, schema = {}, isStrict, annotations }: Described): BoundTool {
    const listed = readListedTool({ inputSchema: schema, annotations });
    const added = canBeExtended(schema) ? offered.filter(([key]) => !listed.declared.has(key)) : [];
    const isAdded = (key: string): boolean => added.some(([each]) => each === key);
    // Every argument that was not added is the tool's own, whether its schema names it or not.
    const asListed = ({ args }: Call, readOnly: boolean): Tools =>
      new Map([[name, { ...listed, readOnly, declared: new Set(Object.keys(fieldsOf(args))) }]]);

    const fit: BoundTool["fit"] = async (call, texts, isError = false) => {
      if (texts.length === 0) return undefined;
      const content = texts.map((text) => ({ type: "text", text }));
      // The tool has run, so it is too late to refuse it as a write.
      const tools = asListed(call, true);
      return throughStage(name, call, tools, { kind: "result", result: { content, isError } });
    };

    return {
      schema:
        added.length > 0 ? withOptional(schema, Object.fromEntries(added), isStrict) : undefined,
      split(input) {
        const entries = isRecord(input) ? Object.entries(input) : [];
        const ours = entries.filter(([key]) => isAdded(key));
        if (ours.length === 0) return { args: input, params: {} };
        return {
          args: Object.fromEntries(entries.filter(([key]) => !isAdded(key))),
          params: Object.fromEntries(ours.filter(([, value]) => (value ?? "") !== "")),
        };
      },
      refusal(call) {
        const mayCopyPart = !listed.readOnly && conversationOf(call).hasSeenPart();
        if (!mayCopyPart && Object.keys(call.params).length === 0) return undefined;
        return throughStage(name, call, asListed(call, listed.readOnly), NOT_YET_RUN);
      },
      fit,
      async rethrow(call, error) {
        const shown = call.signal?.aborted
          ? undefined
          : await fit({ ...call, params: {} }, messagesOf(error), true);
        throw shown ? new Error(shown.text, { cause: error }) : error;
      },
    };
  }

  return {
    isPassed: matchesAny(pass),
    bind,
    reader: {
      name: readToolName,
      // A framework's tool takes only the parameters that it lists, unlike the tools of a server.
      description: "Query a cut result by id.",
      canRead: (id, origin) => conversationOf(origin).holds(id),
      schema: (isStrict) => (isStrict ? toStrict(listing.inputSchema) : listing.inputSchema),
      async read(args, origin) {
        const call = { ...origin, args, params: {} };
        const shown = await throughStage(readToolName, call, new Map(), NOT_YET_RUN);
        if (!shown) throw new Error(`${readToolName} gave no answer.`);
        return shown;
      },
    },
  };
}

/** The text that a framework makes of what was thrown, unless it can make none. */
function messagesOf(error: unknown): string[] {
  if (error instanceof Error) return [error.message];
  try {
    return [typeof error === "string" ? error : (JSON.stringify(error) ?? "")];
  } catch {
    return [];
  }
}
