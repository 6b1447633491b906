import { ToolError } from "@mcp-sluice/kit";
import { createLimiter } from "@mcp-sluice/reliability";
import { z } from "zod";
import type { Spreadsheet } from "../spreadsheet/spreadsheet.js";
import { ALL_DRIVES } from "./drive-files.js";
import { files, type GoogleRequest } from "./request.js";
import { fieldsOf } from "./session.js";

const optional = z.string().optional();
const permission = z.object({
  id: z.string(),
  type: z.string(),
  role: z.string(),
  emailAddress: optional,
  domain: optional,
});

interface Permission {
  permission_id: string;
  type: string;
  role: string;
  who: string | null;
}

// Drive does not support two changes to a file's permissions at once.
const oneAtATime = createLimiter({ concurrency: 1 });

export async function listPermissions(book: Spreadsheet): Promise<Permission[]> {
  const found = await book.list(
    { ...files`/${book.id}/permissions`, query: ALL_DRIVES },
    "permissions",
    permission,
  );
  return found.map(describe);
}

export function addPermission(
  book: Spreadsheet,
  body: object,
  query?: GoogleRequest["query"],
): Promise<Permission> {
  return save(book, { ...files`/${book.id}/permissions`, method: "POST", query, body });
}

export function setRole(book: Spreadsheet, id: string, role: string): Promise<Permission> {
  return save(book, { ...files`/${book.id}/permissions/${id}`, method: "PATCH", body: { role } });
}

export async function removePermission(book: Spreadsheet, id: string): Promise<object> {
  await inTurn(
    book,
    { ...files`/${book.id}/permissions/${id}`, method: "DELETE", query: ALL_DRIVES },
    z.object({}),
  );
  return { done: true };
}

/** Removes the public link, and names any other permission that is open to more than its invitees. */
export async function closeLink(book: Spreadsheet): Promise<object> {
  const open = (await listPermissions(book)).filter(({ type }) => /^(?:anyone|domain)$/.test(type));
  const link = open.find(({ type }) => type === "anyone");
  if (link) await removePermission(book, link.permission_id);
  const left = open.filter((each) => each !== link);
  if (left.length === 0) return { done: true };
  book.note("The spreadsheet is still open through these. Close each with remove_permission.");
  return { still_open: left };
}

/** The address of the account whose credentials are in use. */
export async function ownEmail(book: Spreadsheet): Promise<string> {
  const { user } = await book.send(
    { api: "drive", path: "/drive/v3/about", query: { fields: "user(emailAddress)" } },
    z.object({ user: z.object({ emailAddress: z.string() }) }),
  );
  return user.emailAddress;
}

/** Refuses what only a launch flag allows. No argument of a call can stand in for one. */
export function requireFlag(isSet: boolean, what: string, flag: string): void {
  if (isSet) return;
  throw new ToolError("NOT_ALLOWED", `This server may not ${what}.`, {
    suggestion: `Only the user can allow it, by starting the server with ${flag}.`,
  });
}

async function save(book: Spreadsheet, request: GoogleRequest): Promise<Permission> {
  const query = { ...request.query, ...ALL_DRIVES, fields: fieldsOf(permission) };
  return describe(await inTurn(book, { ...request, query }, permission));
}

function inTurn<Reply>(
  book: Spreadsheet,
  request: GoogleRequest,
  shape: z.ZodType<Reply>,
): Promise<Reply> {
  return oneAtATime.run(() => book.send(request, shape), { signal: book.signal });
}

function describe({
  id,
  type,
  role,
  emailAddress,
  domain,
}: z.output<typeof permission>): Permission {
  return { permission_id: id, type, role, who: emailAddress ?? domain ?? null };
}
