// What is wrapped, and whether it works.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, isAbsolute, resolve, sep } from "node:path";
import { errorMessage } from "@mcp-sluice/internal/errors";
import { checkoutOf, openTextFile } from "@mcp-sluice/internal/fs";
import { fetchListing } from "@mcp-sluice/proxy";
import { createLimiter } from "@mcp-sluice/reliability";
import which from "which";
import { type Client, clientsNamed } from "./clients.js";
import { findFiles, type SettingsFile } from "./files.js";
import type { Installation } from "./launcher.js";
import { launcherChooser, problemOf, type Scope } from "./plan.js";
import { readRecord } from "./record.js";
import { wrapServers } from "./servers/edit.js";
import { readDocument, type Server, serversIn } from "./servers/entries.js";
import { type Wrapping, wrappingOf } from "./servers/wrapping.js";
import { hasShellHook, wrapShell } from "./shell/install.js";
import type { Step } from "./step.js";

const START_WAIT_MS = 30_000;
const STARTS_AT_ONCE = 4;

interface Check {
  /** Left out if it was not tried. */
  starts?: boolean;
  tools?: number;
  /** Why it is not wrapped, was not tried or does not start. */
  detail?: string;
  fix?: string;
}

interface Where {
  client: string;
  file: string;
}

export interface Status {
  servers: (Where & Check & { name: string; project?: string; wrapped: boolean })[];
  /** The clients whose shell is wrapped. */
  shells: (Where & Pick<Check, "detail" | "fix">)[];
  /** The files that could not be read. */
  problems: (Where & { detail: string })[];
}

export async function readStatus(
  { clients, root }: Scope,
  installation: Installation,
  { start = true } = {},
): Promise<Status> {
  const record = await readRecord();
  const chooseLauncher = launcherChooser(installation);
  const limiter = createLimiter({
    concurrency: STARTS_AT_ONCE,
    maxQueue: Infinity,
    maxWaitMs: Infinity,
  });

  /** `step` is what `sluice wrap` would do with this server. */
  async function check(server: Server, file: SettingsFile, step?: Step): Promise<Check> {
    const wrapping = wrappingOf(server.words);
    if (!wrapping) {
      return step?.action === "leave" ? { detail: step.detail } : { fix: "Run `sluice wrap`." };
    }
    if (!start) return {};
    if (server.entry.enabled === false || server.entry.disabled === true) {
      return { detail: "It is turned off." };
    }
    // A project that was only cloned must not get its commands run by a look at the status.
    if (file.project && !record.has(file.path)) {
      return { detail: "It was not started, since this project was not wrapped on this machine." };
    }
    const folder = server.project ?? file.project ?? checkoutOf(root) ?? root;
    return limiter.run(() => tryToStart(server, wrapping, file.client, folder));
  }

  const status: Status = { servers: [], shells: [], problems: [] };
  const checks: Promise<Status["servers"][number]>[] = [];
  for (const file of findFiles(clientsNamed(clients), root, record)) {
    const { client, path, shell, hasServers } = file;
    const where = { client: client.name, file: path };
    try {
      const { text } = await openTextFile(path);
      const launcher = await chooseLauncher(path);
      if (hasServers) {
        const document = readDocument(path, text);
        const { steps } = wrapServers(document, client, launcher, new Set());
        for (const [index, server] of serversIn(document, client).entries()) {
          const { name, project, words } = server;
          const facts = { ...where, name, project, wrapped: wrappingOf(words) !== undefined };
          checks.push(check(server, file, steps[index]).then((found) => ({ ...facts, ...found })));
        }
      }
      if (!shell || !hasShellHook(shell, text)) continue;
      const isCurrent = wrapShell(shell, text, launcher, new Set()).text === text;
      const stale = {
        detail: "Its hook names another copy of Node or Sluice.",
        fix: "Run `sluice wrap --shell`.",
      };
      status.shells.push({ ...where, ...(!isCurrent && stale) });
    } catch (error) {
      status.problems.push({ ...where, detail: problemOf(error) });
    }
  }
  return { ...status, servers: await Promise.all(checks) };
}

/** Starts the entry as its client would, and lists its tools. */
async function tryToStart(
  { entry, words, env }: Server,
  { sluice, command: own }: Wrapping,
  client: Client,
  folder: string,
): Promise<Check> {
  const [program = ""] = sluice;
  const isThere = sluice.every((word) => !isAbsolute(word) || existsSync(word));
  if (!isThere || !(await which(program, { nothrow: true }))) {
    return {
      starts: false,
      detail: "The copy of Node or Sluice that it names is gone.",
      fix: isAbsolute(program) ? "Run `sluice wrap` again." : "Install mcp-sluice globally.",
    };
  }
  if (!existsSync(folder)) return { detail: "It was not started, since its project is gone." };

  const { expand, unknown } = expanderFor(client, folder);
  const [wrapped, bare] = [words.map(expand), own.map(expand)];
  const values = Object.entries(env).map(([name, value]) => [name, expand(String(value))]);
  const cwd = resolve(folder, typeof entry.cwd === "string" ? expand(entry.cwd) : ".");
  if (entry.envFile) unknown.add("envFile");
  if (unknown.size > 0) {
    return {
      detail: `It was not started, since only its client knows ${[...unknown].join(", ")}.`,
    };
  }
  const place = { cwd, env: Object.fromEntries(values) };
  const found = await listWith(wrapped, place);
  if (found.starts) return found;
  // The server alone tells whose fault it is, and in its own words.
  const { starts, detail = "" } = await listWith(bare, place);
  if (starts) {
    const fix = "It did start without the proxy. If it fails again, run `sluice unwrap`.";
    return { ...found, fix };
  }
  const fix = detail.includes("it was not found")
    ? "Install that program, or give its full path in the entry."
    : "It fails without the proxy too. Mend the command that follows -- in its entry.";
  return { starts, detail, fix };
}

async function listWith(
  [command = "", ...args]: string[],
  place: { cwd: string; env: Record<string, string> },
): Promise<Check> {
  try {
    const { tools } = await fetchListing({ command, args, ...place }, { timeoutMs: START_WAIT_MS });
    return { starts: true, tools: tools.length };
  } catch (error) {
    const detail = errorMessage(error).replace("The tools could not be listed. ", "");
    return { starts: false, detail };
  }
}

/** Fills in a client's references to variables, and notes those that have no value here. */
function expanderFor(
  { variable, expandsTilde }: Client,
  folder: string,
): { expand: (text: string) => string; unknown: Set<string> } {
  const unknown = new Set<string>();
  const values: NodeJS.ProcessEnv = {
    ...process.env,
    CLAUDE_PROJECT_DIR: folder,
    workspaceFolder: folder,
    workspaceFolderBasename: basename(folder),
    userHome: homedir(),
    pathSeparator: sep,
  };
  const fill = (reference: string, name: string, fallback: unknown): string => {
    // In a pattern with no group for the fallback, this argument is the match's offset.
    const value = values[name] ?? fallback;
    if (typeof value === "string") return value;
    unknown.add(name);
    return reference;
  };
  const expand = (text: string): string => {
    const filled = variable ? text.replace(variable, fill) : text;
    return expandsTilde ? filled.replace(/^~(?=$|[\\/])/, homedir) : filled;
  };
  return { expand, unknown };
}
