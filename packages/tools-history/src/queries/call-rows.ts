// The rows of query_tools, extract_tools and query_tools_advanced.
import { type DeferredFields, reply } from "@mcp-sluice/kit";
import type { CallText } from "../reader/timeline/call-text.js";
import { durationOf } from "../reader/timeline/facts.js";
import type { History } from "../reader/history.js";
import type { Call } from "../reader/timeline/timeline.js";
import type { Query, Row } from "./query.js";
import { callsWhere } from "./matching.js";

// Up to this much text is loaded and stored with the rows. More stays in the transcripts.
const MAX_EAGER_SIZE = 1024 * 1024;

interface Args {
  tool?: string;
  status?: Call["status"];
  where?: string;
  limit?: number;
  shown: number;
}

export const listCalls: Query<Args> = async (
  history,
  { tool, status, limit, shown, ...args },
  context,
) => {
  const name = tool?.trim().toLowerCase();
  const found = await callsWhere(
    history,
    { ...args, limit: name || status ? undefined : limit },
    context,
  );
  const calls = found.calls
    .filter(
      (call) => (!status || call.status === status) && (!name || call.name.toLowerCase() === name),
    )
    .slice(0, limit);

  const options = { notes: found.notes, showRows: limit ?? shown };
  const size = calls.reduce(
    (sum, { use, result }) => sum + use.entry.length + (result?.size ?? 0),
    0,
  );
  if (size > MAX_EAGER_SIZE) return reply(calls.map(factsOf), { ...options, partial: true });
  const texts = await history.withText(calls, { input: true, output: true }, context.signal);
  return reply(
    texts.map((text) => ({ ...factsOf(text.call), ...textOf(text) })),
    options,
  );
};

/** The deferred fields of partial rows. */
export async function loadText(
  history: History,
  ...[rows, { fields, signal }]: Parameters<DeferredFields["load"]>
): Promise<Row[]> {
  const found = await history.findCalls(
    rows.map((row) => ({ id: String(row.ToolUseID), sessionId: String(row.SessionID) })),
    signal,
  );
  // A row does not change when its call ends later.
  const calls = found.map(
    (call, index): Call =>
      rows[index]?.Status === "pending" ? { ...call, status: "pending", result: undefined } : call,
  );
  const wanted = {
    input: fields.includes("Input"),
    output: fields.includes("Output"),
    errors: fields.includes("Error") || fields.includes("ErrorSignature"),
  };
  const texts = await history.withText(calls, wanted, signal);
  return texts.map((text) =>
    Object.fromEntries(Object.entries(textOf(text)).filter(([field]) => fields.includes(field))),
  );
}

// A call does not change while its timeline stands, and a repeated query needs every row again.
const rowOfCall = new WeakMap<Call, Row>();

function factsOf(call: Call): Row {
  const known = rowOfCall.get(call);
  if (known) return known;
  const row = describe(call);
  rowOfCall.set(call, row);
  return row;
}

function describe(call: Call): Row {
  const { entry, sessionId, number, subagent } = call.turn;
  return {
    UUID: entry.uuid ?? null,
    ToolUseID: call.use.id,
    ToolName: call.name,
    Status: call.status,
    Timestamp: entry.timestamp ?? null,
    DurationMs: durationOf(call),
    SessionID: sessionId,
    Turn: number,
    Subagent: subagent,
  };
}

function textOf({ call, input, output, signature }: CallText): Row {
  return {
    Input: input,
    Output: output,
    Error: call.status === "error" ? output : "",
    ...(signature !== undefined && { ErrorSignature: signature }),
  };
}
