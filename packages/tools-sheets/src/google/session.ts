// The client, as one tool call sees it: with its signal, its dry run, its notes and typed replies.
import { reply as withNotes, ToolError, ToolFailure } from "@mcp-sluice/kit";
import { z } from "zod";
import type { Settings } from "../settings.js";
import type { Client } from "./client.js";
import type { Answer } from "./exchange.js";
import { outcomeUnknown } from "./explain.js";
import { type GoogleRequest, safetyOf } from "./request.js";

const MAX_PAGES = 100;

interface Call {
  settings: Settings;
  signal: AbortSignal;
  dryRun: boolean;
}

export interface Session extends Call {
  /** Sends a request, and checks the reply against the parts of it that the caller will use. */
  send<Reply>(request: GoogleRequest, reply: z.ZodType<Reply>): Promise<Reply>;
  /**
   * Every page of the Drive listing that is under `key`, with the fields that `item` has. The
   * request's own `fields` are asked for beside it.
   */
  list<Item extends z.ZodObject>(
    request: GoogleRequest,
    key: string,
    item: Item,
  ): Promise<z.output<Item>[]>;
  download(request: GoogleRequest): Promise<Answer>;
  /** Refuses a change to more cells than the cap. A dry run reports the number. */
  checkCells(cells: number): void;
  /** Adds a warning to the call's answer. */
  note: (text: string) => void;
}

/** Ends a dry run at its first change. No action makes a second, so this is the whole plan. */
class HeldBack extends Error {
  readonly request: GoogleRequest;

  constructor(request: GoogleRequest) {
    super("A dry run sends no change.");
    this.request = request;
  }
}

export async function runSession(
  client: Client,
  call: Call,
  work: (session: Session) => Promise<unknown>,
): Promise<unknown> {
  let cells: number | undefined;
  const notes = new Set<string>();
  const note = (text: string): void => void notes.add(text);

  async function download(request: GoogleRequest): Promise<Answer> {
    if (call.dryRun && safetyOf(request) !== "read") throw new HeldBack(request);
    return client(request, call.signal);
  }
  const send: Session["send"] = async (request, reply) =>
    parseReply(request, await download(request), reply);
  const list: Session["list"] = (request, key, item) => listAll({ send, note }, request, key, item);
  function checkCells(count: number): void {
    cells = count;
    if (count > call.settings.maxCells) throw overCap(count, call.settings.maxCells);
  }

  let data: unknown;
  try {
    data = await work({ ...call, send, list, download, checkCells, note });
  } catch (error) {
    if (!(error instanceof HeldBack)) throw error;
    const { method, path, query, body } = error.request;
    data = { dry_run: true, cells, would_send: { method, path, query, body } };
  }
  return withNotes(data, { notes: [...notes] });
}

/** Drive's `fields` parameter for a reply of this shape. Unasked, Drive leaves most fields out. */
export function fieldsOf(reply: z.ZodObject): string {
  return Object.keys(reply.shape).join(",");
}

function parseReply<Reply>(
  request: GoogleRequest,
  { bytes }: Answer,
  reply: z.ZodType<Reply>,
): Reply {
  try {
    return reply.parse(bytes.length === 0 ? {} : JSON.parse(bytes.toString()));
  } catch (cause) {
    const isMalformed = cause instanceof SyntaxError;
    const problem = `its reply ${isMalformed ? "is not JSON" : "has an unexpected shape"}`;
    if (safetyOf(request) !== "read") throw outcomeUnknown(problem);
    throw new ToolFailure(
      isMalformed ? "malformed_json" : "bad_response",
      `Google answered, but ${problem}.`,
      { cause },
    );
  }
}

async function listAll<Item extends z.ZodObject>(
  { send, note }: Pick<Session, "send" | "note">,
  request: GoogleRequest,
  key: string,
  item: Item,
): Promise<z.output<Item>[]> {
  const fields = [request.query?.fields ?? [], "nextPageToken", `${key}(${fieldsOf(item)})`]
    .flat()
    .join(",");
  const page = z.looseObject({ nextPageToken: z.string().optional() }).transform((body) => ({
    next: body.nextPageToken,
    isIncomplete: body.incompleteSearch === true,
    found: z.array(item).parse(body[key] ?? []),
  }));
  const items: z.output<Item>[] = [];
  let pageToken: string | undefined;

  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const query = { pageSize: 100, ...request.query, fields, pageToken };
    const { next, found, isIncomplete } = await send({ ...request, query }, page);
    items.push(...found);
    if (isIncomplete) note("Google did not search every shared drive, so files may be missing.");
    if (!next) return items;
    pageToken = next;
  }
  throw new ToolError("LIMIT_EXCEEDED", `The listing is over the limit of ${MAX_PAGES} pages.`, {
    suggestion: "Narrow the search, if the action has one.",
  });
}

function overCap(cells: number, cap: number): ToolError {
  return new ToolError(
    "LIMIT_EXCEEDED",
    `This would change ${cells} cells, and the cap is ${cap}. Nothing was changed.`,
    {
      suggestion: "Work in smaller ranges, or ask the user to raise --sheets-max-cells.",
    },
  );
}
