// The counts behind `sluice status`. Each day has a file of JSON lines in the state folder, to
// which every process appends. A line holds names and numbers, and never an argument or a result.
import { appendFileSync, existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type Fields, fieldsOf, tryParse } from "@mcp-sluice/internal/json";
import { stateFolder } from "@mcp-sluice/internal/project";
import type { Usage } from "@mcp-sluice/proxy";

const VERSION = 1;
const DAY_MS = 24 * 60 * 60 * 1000;
const DAY_FILE = /^\d{4}-\d\d-\d\d\.jsonl$/;
const COUNTS = ["calls", "cut", "cameIn", "clientWouldShow", "shown", "readBack"] as const;

export const USAGE_DAYS = 30;

/** `calls` and `cut` count calls, and the others estimated tokens. */
export type Counts = Record<(typeof COUNTS)[number], number>;

export interface ServerUsage {
  server: string;
  /** The tokens that Sluice added to its list of tools, when that was last asked for. */
  listingGrewBy: number;
  tools: (Counts & { tool: string })[];
}

const usageFolder = (): string => join(stateFolder(), "usage");
const fileOf = (time: number): string => `${new Date(time).toISOString().slice(0, 10)}.jsonl`;
const isExpired = (name: string): boolean => name <= fileOf(Date.now() - USAGE_DAYS * DAY_MS);

function dayFiles(): string[] {
  const names = existsSync(usageFolder()) ? readdirSync(usageFolder()) : [];
  return names.filter((name) => DAY_FILE.test(name)).sort();
}

/** It never throws, since a count is not worth a failed call. */
export function recordUsage(usage: Usage): void {
  const path = join(usageFolder(), fileOf(Date.now()));
  try {
    if (!existsSync(path)) {
      mkdirSync(usageFolder(), { recursive: true, mode: 0o700 });
      for (const name of dayFiles().filter(isExpired)) {
        rmSync(join(usageFolder(), name), { force: true });
      }
    }
    appendFileSync(path, `${JSON.stringify({ version: VERSION, ...usage })}\n`, { mode: 0o600 });
  } catch {
    // The status then shows less than happened.
  }
}

export function noCounts(): Counts {
  return { calls: 0, cut: 0, cameIn: 0, clientWouldShow: 0, shown: 0, readBack: 0 };
}

export function addCounts(total: Counts, more: Partial<Record<keyof Counts, unknown>>): void {
  for (const name of COUNTS) total[name] += Number(more[name]) || 0;
}

/** The totals of the days that are kept. Servers and tools that brought the most come first. */
export async function readUsage(): Promise<ServerUsage[]> {
  const servers = new Map<string, ServerUsage>();
  for (const name of dayFiles().filter((each) => !isExpired(each))) {
    const lines = (await readFile(join(usageFolder(), name), "utf8")).split("\n");
    for (const line of lines.map((text) => fieldsOf(tryParse(text)))) {
      if (line.version !== VERSION) continue;
      const server = String(line.server);
      const usage = servers.get(server) ?? { server, listingGrewBy: 0, tools: [] };
      servers.set(server, usage);
      addLine(usage, line);
    }
  }
  for (const { tools } of servers.values()) tools.sort((a, b) => b.cameIn - a.cameIn);
  const cameIn = ({ tools }: ServerUsage): number =>
    tools.reduce((sum, tool) => sum + tool.cameIn, 0);
  return [...servers.values()].sort((a, b) => cameIn(b) - cameIn(a));
}

function addLine(usage: ServerUsage, line: Fields): void {
  const { tool, listingGrewBy } = line;
  if (typeof listingGrewBy === "number") usage.listingGrewBy = listingGrewBy;
  if (typeof tool !== "string") return;
  const known = usage.tools.find((each) => each.tool === tool);
  const counts = known ?? { tool, ...noCounts() };
  if (!known) usage.tools.push(counts);
  addCounts(counts, line);
}
