// The tools that the conformance suite calls by name. Each scenario's description says what it expects.
import { setTimeout as sleep } from "node:timers/promises";
import {
  type CallToolResult,
  type ContentBlock,
  createRequestStateCodec,
  type ElicitRequestFormParams,
  type InputRequest,
  type InputRequests,
  inputRequired,
  type InputRequiredResult,
  inputResponse,
  type JsonSchemaType,
  type ServerContext,
  type ServerNotifier,
} from "@modelcontextprotocol/server";

type Reply = CallToolResult | InputRequiredResult;
type Run = (context: ServerContext, notify: ServerNotifier) => Reply | Promise<Reply>;

export const ABOUT = { description: "For the conformance suite." };

export const text = (words: string) => ({ type: "text", text: words }) as const;
export const IMAGE = { type: "image", mimeType: "image/png", data: btoa("a picture") } as const;
export const embedded = (uri: string) =>
  ({ type: "resource", resource: { uri, mimeType: "text/plain", text: "A note." } }) as const;

export const STATE = createRequestStateCodec<number>({ key: "k".repeat(32) });

export const form = (
  properties: ElicitRequestFormParams["requestedSchema"]["properties"],
): InputRequest =>
  inputRequired.elicit({ message: "Fill in.", requestedSchema: { type: "object", properties } });

export const NAME = form({ name: { type: "string" } });
export const CONFIRM = form({ ok: { type: "boolean" } });
const ROOTS = inputRequired.listRoots();
const SAMPLE = inputRequired.createMessage({
  messages: [{ role: "user", content: text("Say a word.") }],
  maxTokens: 100,
});
const PLAIN = ["option1", "option2", "option3"];
const TITLED = ["value1", "value2"].map((value) => ({ const: value, title: `The ${value}` }));

export const says = (words: string): CallToolResult => ({ content: [text(words)] });

function returns(...content: ContentBlock[]): Run {
  return () => ({ content });
}

/** Asks for each round until it is answered. In 2025-11-25 the SDK sends these as its own requests. */
function asks(...rounds: InputRequests[]): Run {
  return async ({ mcpReq: { inputResponses, requestState } }) => {
    const current = requestState<number>() ?? 0;
    const isAnswered = Object.keys(rounds[current] ?? {}).every(
      (key) => inputResponse(inputResponses, key).kind !== "missing",
    );
    const next = isAnswered ? current + 1 : current;
    if (next === rounds.length) return says(`state-ok ${JSON.stringify(inputResponses)}`);
    return inputRequired({ inputRequests: rounds[next], requestState: await STATE.mint(next) });
  };
}

function inSteps(report: (context: ServerContext, percent: number) => Promise<void>): Run {
  return async (context) => {
    for (const percent of [0, 50, 100]) {
      await report(context, percent);
      await sleep(50);
    }
    return says("Done.");
  };
}

function announces(change: "toolsChanged" | "promptsChanged"): Run {
  return (_context, notify) => {
    notify[change]();
    return says("Announced.");
  };
}

const logs = inSteps(({ mcpReq }, percent) => mcpReq.log("info", `At ${percent}%.`));

export const TOOLS: Record<string, Run> = {
  test_simple_text: returns(text("Plain words.")),
  test_image_content: returns(IMAGE),
  test_audio_content: returns({ type: "audio", mimeType: "audio/wav", data: btoa("a sound") }),
  test_embedded_resource: returns(embedded("test://note")),
  test_multiple_content_types: returns(text("Three kinds."), IMAGE, embedded("test://note")),
  test_error_handling: () => Promise.reject(new Error("This tool always fails.")),
  json_schema_2020_12_tool: returns(text("Saved.")),
  test_custom_headers: returns(text("Routed.")),

  test_tool_with_logging: logs,
  test_logging_tool: logs,
  test_tool_with_progress: inSteps(async ({ mcpReq }, progress) => {
    const params = { progressToken: mcpReq._meta?.progressToken, progress, total: 100 };
    if (params.progressToken === undefined) return;
    await mcpReq.notify({ method: "notifications/progress", params });
  }),
  test_trigger_tool_change: announces("toolsChanged"),
  test_trigger_prompt_change: announces("promptsChanged"),
  async test_reconnection({ http }) {
    http?.closeSSE?.();
    await sleep(100);
    return says("Sent after the stream was closed.");
  },

  test_sampling: asks({ word: SAMPLE }),
  test_missing_capability: asks({ word: SAMPLE }),
  test_streaming_elicitation: asks({ user_name: NAME }),
  test_elicitation: asks({
    account: form({ username: { type: "string" }, email: { type: "string" } }),
  }),
  test_elicitation_sep1034_defaults: asks({
    defaults: form({
      name: { type: "string", default: "John Doe" },
      age: { type: "integer", default: 30 },
      score: { type: "number", default: 95.5 },
      status: { type: "string", enum: ["active", "inactive", "pending"], default: "active" },
      verified: { type: "boolean", default: true },
    }),
  }),
  test_elicitation_sep1330_enums: asks({
    choices: form({
      untitledSingle: { type: "string", enum: PLAIN },
      titledSingle: { type: "string", oneOf: TITLED },
      legacyEnum: { type: "string", enum: ["opt1", "opt2"], enumNames: ["First", "Second"] },
      untitledMulti: { type: "array", items: { type: "string", enum: PLAIN } },
      titledMulti: { type: "array", items: { anyOf: TITLED } },
    }),
  }),
  test_input_required_result_elicitation: asks({ user_name: NAME }),
  test_input_required_result_sampling: asks({ capital_question: SAMPLE }),
  test_input_required_result_list_roots: asks({ client_roots: ROOTS }),
  test_input_required_result_request_state: asks({ confirm: CONFIRM }),
  test_input_required_result_tampered_state: asks({ confirm: CONFIRM }),
  test_input_required_result_multiple_inputs: asks({
    user_name: NAME,
    greeting: SAMPLE,
    client_roots: ROOTS,
  }),
  test_input_required_result_multi_round: asks(
    { step1: NAME },
    { step2: form({ color: { type: "string" } }) },
  ),
  // The scenario's client can sample, and nothing else.
  test_input_required_result_capabilities: asks({ word: SAMPLE }),
};

const STRING = { type: "string" } as const;
const IN_HEADER = { ...STRING, "x-mcp-header": "Region" };

/** The tools that are not here take no arguments. */
export const INPUTS: Record<string, JsonSchemaType> = {
  test_sampling: { type: "object", properties: { prompt: STRING }, required: ["prompt"] },
  test_elicitation: { type: "object", properties: { message: STRING }, required: ["message"] },
  test_custom_headers: { type: "object", properties: { region: IN_HEADER } },
  json_schema_2020_12_tool: {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    type: "object",
    $defs: { address: { $anchor: "addressDef", type: "object", properties: { city: STRING } } },
    properties: { address: { $ref: "#/$defs/address" }, phone: STRING, email: STRING },
    additionalProperties: false,
    allOf: [{ anyOf: [{ required: ["phone"] }, { required: ["email"] }] }],
    if: { required: ["address"] },
    // oxlint-disable-next-line unicorn/no-thenable -- This is JSON Schema's keyword.
    then: { required: ["phone"] },
    else: { required: ["email"] },
  },
};
