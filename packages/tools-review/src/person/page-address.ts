// The page keeps its address between starts, so that an open tab and its drafts carry on.
import { createHash, randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing } from "@mcp-sluice/internal/errors";
import { writeFileAtomic } from "@mcp-sluice/internal/fs";
import { ToolError } from "@mcp-sluice/kit";
import { z } from "zod";
import * as field from "../fields.js";

const STORED = z.object({
  version: z.literal(1),
  port: field.between(1, 65_535),
  secret: z.string().regex(/^[0-9a-f]{48}$/),
});

export type Address = Omit<z.output<typeof STORED>, "version">;

/** Each name and database has an address of its own, so a tab never comes to speak for another. */
export interface Owner {
  stateDir: string;
  actor: string;
  url?: string;
}

export function newSecret(): string {
  return randomBytes(24).toString("hex");
}

export async function loadAddress(owner: Owner): Promise<Address | undefined> {
  const path = fileOf(owner);
  const text = await readFile(path, "utf8").catch(ifMissing);
  if (text === undefined) return undefined;
  try {
    return STORED.parse(JSON.parse(text));
  } catch {
    throw new ToolError("CONFIG_ERROR", `${path} holds no address that this Sluice can read.`, {
      suggestion: "Delete it, and the page gets a new address.",
    });
  }
}

export function saveAddress(owner: Owner, { port, secret }: Address): Promise<void> {
  const text = `${JSON.stringify({ version: 1, port, secret })}\n`;
  return writeFileAtomic(fileOf(owner), text, { private: true });
}

function fileOf({ stateDir, actor, url = "" }: Owner): string {
  const name = createHash("sha256").update(`${actor}\n${url}`).digest("hex").slice(0, 16);
  return join(stateDir, "review-page", `${name}.json`);
}
