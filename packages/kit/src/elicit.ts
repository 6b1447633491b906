// Asks the person a question. Before revision 2026-07-28 the call waits for the answer. From then
// on the question is the call's result, and the client sends the call again with the answer.
import { createHash } from "node:crypto";
import { ToolError } from "@mcp-sluice/internal/errors";
import { type Fields, fieldsOf, tryParse } from "@mcp-sluice/internal/json";
import { type AnySchema, type TypeOf, toJsonSchema } from "@mcp-sluice/schemas";
import { check } from "@mcp-sluice/schemas/private";

const NO_FIELDS = { type: "object", properties: {} };
const FORM_FORMATS = new Set<unknown>(["email", "uri", "date", "date-time"]);

type Question<Schema> =
  | {
      message: string;
      mode?: "form";
      /** Leave it out to ask for a yes or a no. */
      requestedSchema?: Schema;
    }
  | { message: string; mode: "url"; url: string; elicitationId?: string };

export type ElicitAnswer<Content> =
  { action: "accept"; content: Content } | { action: "decline" | "cancel"; content?: undefined };

/** It throws `CANNOT_ASK` if the client takes no questions. `run` may start again for each one. */
export type Elicit = <Schema extends AnySchema>(
  question: Question<Schema>,
) => Promise<ElicitAnswer<TypeOf<Schema>>>;

/** Gives the client's reply to the parameters of `elicitation/create`. */
export type Ask = (params: Fields) => unknown;

export function elicitThrough(ask: Ask | undefined): Elicit {
  return async <Schema extends AnySchema>(
    question: Question<Schema>,
  ): Promise<ElicitAnswer<TypeOf<Schema>>> => {
    if (!ask) throw cannotAsk(question, "Nobody is there to answer.");
    const schema = (question.mode !== "url" && question.requestedSchema) || NO_FIELDS;
    const requestedSchema = formOf(schema);
    const params =
      question.mode === "url" ? question : { ...question, mode: "form", requestedSchema };
    const { action, content } = fieldsOf(await ask(params));
    if (action !== "accept") return { action: action === "decline" ? action : "cancel" };
    const outcome = await check(schema, content ?? {});
    if (outcome.problems) {
      throw new ToolError(
        "VALIDATION_ERROR",
        `The user's answer is not valid. ${outcome.problems.join("; ")}`,
      );
    }
    // The value has just passed this schema.
    return { action, content: outcome.value as TypeOf<Schema> };
  };
}

/** A flat listing is for models and has few formats, but a form's are for the client, which checks them. */
function formOf(schema: AnySchema): Fields {
  const exact = toJsonSchema(schema, { style: "union" });
  const { additionalProperties: _closed, ...form } =
    "~standard" in schema ? toJsonSchema(schema) : exact;
  const fields = Object.entries(form.properties ?? {}).map(([name, field]) => {
    const { format, description } = fieldsOf(exact.properties?.[name]);
    return [name, FORM_FORMATS.has(format) ? { ...fieldsOf(field), format, description } : field];
  });
  return { ...form, properties: Object.fromEntries(fields) };
}

export function cannotAsk({ message }: Fields, reason: string): ToolError {
  return new ToolError(
    "CANNOT_ASK",
    `The client could not ask the user "${String(message)}". ${reason}`,
    {
      suggestion: "Tell the user that this needs a client which supports elicitation.",
    },
  );
}

/** An address often holds a random state, which is new each time that `run` starts again. */
function identityOf(params: Fields): unknown {
  const url = String(params.url);
  return params.mode === "url" && URL.canParse(url)
    ? [params.message, new URL(url).origin]
    : params;
}

/** Answers from what came with the call. A new question goes to `onQuestion`, and ends the run. */
export function askInRounds(request: Fields, onQuestion: (result: Fields) => void): Ask {
  let count = 0;
  const used: Fields = {};
  return (params) => {
    // An answer counts only for the very question that the person saw.
    const digest = createHash("sha256")
      .update(JSON.stringify(identityOf(params)))
      .digest("hex");
    const key = `question-${++count}-${digest.slice(0, 16)}`;
    const state = typeof request.requestState === "function" ? request.requestState() : undefined;
    const answer = fieldsOf(request.inputResponses)[key] ?? fieldsOf(tryParse(String(state)))[key];
    if (answer !== undefined) {
      used[key] = answer;
      return answer;
    }
    onQuestion({
      resultType: "input_required",
      inputRequests: { [key]: { method: "elicitation/create", params } },
      // The client sends only its latest answer, so the earlier ones travel with the question.
      ...(count > 1 && { requestState: JSON.stringify(used) }),
    });
    throw new ToolError("INPUT_REQUIRED", "The user is being asked.");
  };
}
