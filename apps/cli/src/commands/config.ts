import { existsSync } from "node:fs";
import { delimiter, dirname, resolve } from "node:path";
import { projectRoot } from "@mcp-sluice/internal/project";
import { createServer } from "@mcp-sluice/server";
import { Command, type Option } from "commander";
import { type Client, CLIENTS, type Launch } from "../clients.js";
import { usageError } from "../exit.js";
import { OWN_PATH } from "../own-path.js";
import { printData, printNotice } from "../print.js";
import { addServerOptions, type ServerFlags, toServerOptions } from "../server-options.js";
import { toUpstream } from "../upstream-flags.js";
import { addProxyOptions } from "./proxy.js";

const NAMES = [...CLIENTS.keys()].join(", ");
const ALIASES = new Map([
  ["claude", "claude-code"],
  ["gemini", "gemini-cli"],
  ["vs-code", "vscode"],
]);

const EXAMPLES = `
It takes --name <name> (default: sluice), and the options of serve, or those of proxy.

Examples:
  sluice config claude-code
  sluice config cursor --tools review --role reviewer
  sluice config codex --name files --max-tokens 4000 -- npx -y @modelcontextprotocol/server-filesystem .`;

export function addConfigCommand(program: Command): void {
  program
    .command("config")
    .description("print the entry that makes a client start sluice")
    .argument("<client>", NAMES)
    .argument("[arguments...]", "options, and after -- a server to proxy")
    .passThroughOptions()
    .addHelpText("after", EXAMPLES)
    .action(config);
}

async function config(
  given: string,
  words: string[],
  _flags: unknown,
  self: Command,
): Promise<void> {
  const key = given.toLowerCase().replace(/[ _]/g, "-");
  const client = CLIENTS.get(ALIASES.get(key) ?? key);
  if (!client) throw usageError(`There is no client "${given}".`, `Use one of: ${NAMES}.`);
  const mode = parseMode(words, self);
  const { name } = mode.opts<{ name: string }>();
  if (!/^[\w-]+$/.test(name)) {
    throw usageError(`"${name}" cannot be a server's name.`, "Use letters, digits, - and _.");
  }

  // Making the server checks its options, and opens nothing.
  if (mode.name() === "serve") await createServer(toServerOptions(mode.opts()));
  const launch = await launchOf(mode, chooseHistory(mode, client));
  printData(client.entry(name, launch));
  printNotice(`sluice: put this in ${client.file}.`);
  for (const warning of warningsFor(launch)) printNotice(`sluice: ${warning}`);
}

/** Parses the words as `serve` or `proxy` would, so that a mistake shows now and not in the client. */
function parseMode(words: string[], self: Command): Command {
  const [first] = words;
  const isNamed = first === "proxy" || first === "serve";
  const isProxy = isNamed ? first === "proxy" : words.some((word) => /^(?:--$|--url\b)/.test(word));
  const mode = isProxy
    ? addProxyOptions(new Command("proxy"))
    : addServerOptions(new Command("serve"));
  mode.option("--name <name>", "the entry's name", "sluice").helpOption(false).exitOverride();
  mode.option("-h, --help").on("option:help", () => self.help());
  return mode.parse(isNamed ? words.slice(1) : words, { from: "user" });
}

/** Points the history tools at the client's own sessions, and gives the variables that locate them. */
function chooseHistory(mode: Command, { history }: Client): string[] {
  const { tools, historyAgent } = mode.opts<ServerFlags>();
  if (!history || mode.name() !== "serve" || tools?.includes("history") === false) return [];
  mode.setOptionValueWithSource("historyAgent", historyAgent ?? history.agent, "cli");
  return [history.homeVariable];
}

/** A client starts its servers in a folder of its own choosing, often with a bare PATH. */
async function launchOf(mode: Command, homeVariables: string[]): Promise<Launch> {
  const flags = mode.opts<{ root?: string; url?: string }>();
  mode.setOptionValueWithSource("root", projectRoot(flags.root), "cli");
  const given = mode.options.filter(
    (option) =>
      option.long !== "--name" && mode.getOptionValueSource(option.attributeName()) === "cli",
  );
  const args = [OWN_PATH, mode.name(), ...given.flatMap((option) => spell(option, mode))];

  const upstream = mode.name() === "proxy" ? toUpstream(mode.args, { url: flags.url }) : undefined;
  if (upstream && "command" in upstream) {
    args.push(
      "--",
      await programPath(upstream.command),
      ...(upstream.args ?? []).map(absoluteIfPath),
    );
  }
  const homes = ["SLUICE_HOME", ...homeVariables].flatMap((name): [string, string][] => {
    const folder = process.env[name];
    return folder ? [[name, resolve(folder)]] : [];
  });
  const env = {
    ...Object.fromEntries(homes),
    ...(mode.args.length > 0 && { PATH: lastingPath() }),
  };
  return { command: process.execPath, args, ...(Object.keys(env).length > 0 && { env }) };
}

/** A proxied program such as npx looks for its interpreter. npm's own additions are left out. */
function lastingPath(): string {
  const folders = [dirname(process.execPath), ...(process.env.PATH ?? "").split(delimiter)];
  return [...new Set(folders)]
    .filter((folder) => folder && !folder.includes("node_modules"))
    .join(delimiter);
}

function spell(option: Option, mode: Command): string[] {
  const flag = option.long ?? "";
  const value: unknown = mode.getOptionValue(option.attributeName());
  if (value === true) return [flag];
  if (flag === "--tools") return [flag, String(value)];
  const values = [value].flat().map(String);
  return values.flatMap((each) => [flag, flag.endsWith("-file") ? resolve(each) : each]);
}

async function programPath(command: string): Promise<string> {
  const { default: which } = await import("which");
  const found = await which(command, { nothrow: true });
  if (found) return resolve(found);
  throw usageError(`There is no program "${command}".`, "Install it, or give its path.");
}

/** A bare word such as `run` stays, even if a file has that name. */
function absoluteIfPath(word: string): string {
  const [, flag = "", value = ""] = /^(--?[\w-]+=)?(.*)$/s.exec(word) ?? [];
  return /[./\\]/.test(value) && existsSync(value) ? flag + resolve(value) : word;
}

function warningsFor({ args }: Launch): string[] {
  const variables = Object.keys(process.env).filter((name) =>
    /^SLUICE_(DATABASE|EMBEDDING|QDRANT|SHEETS)_/.test(name),
  );
  const root = args[args.indexOf("--root") + 1] ?? "";
  return [
    !existsSync(root) && `the root ${root} does not exist.`,
    variables.length > 0 &&
      `these may hold secrets, so add them to the entry's env yourself: ${variables.join(", ")}.`,
    args[0]?.includes("_npx") &&
      "this copy is in npx's cache, which may be cleared. Install mcp-sluice for a lasting path.",
  ].filter((warning) => typeof warning === "string");
}
