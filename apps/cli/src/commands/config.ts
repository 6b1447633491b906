import { existsSync } from "node:fs";
import { delimiter, dirname, resolve } from "node:path";
import { CLIENT_NAMES, clientNamed, type Launch, type NewServer } from "@mcp-sluice/clients";
import { projectRoot } from "@mcp-sluice/internal/project";
import { createServer } from "@mcp-sluice/server";
import { Command, type Option } from "commander";
import { usageError } from "../terminal/exit.js";
import { collect } from "../flags/flag-values.js";
import { OWN_PATH } from "../own-path.js";
import { printData, printNotice } from "../terminal/print.js";
import { addServerOptions, type ServerFlags, toServerOptions } from "../flags/server-options.js";
import { protectVariables, toUpstream } from "../flags/upstream-flags.js";
import { addProxyOptions } from "./proxy.js";

const OWN_FLAGS = new Set<unknown>(["--name", "--env"]);
const SERVERS_VARIABLE = /^SLUICE_(DATABASE|EMBEDDING|QDRANT|SHEETS)_/;

const WRITTEN_SECRET = /^[\w-]*(?:authorization|cookie|key|token|secret)[\w-]*\s*:(?!.*\{\{)/i;

const EXAMPLES = `
It takes --name <name> (default: sluice), --env <name> for each variable that the client is to
pass on, and the options of serve, or those of proxy.

Examples:
  sluice config claude-code
  sluice config cursor --tools review --role reviewer
  sluice config codex --name files --max-tokens 4000 -- npx -y @modelcontextprotocol/server-filesystem .`;

export function addConfigCommand(program: Command): void {
  program
    .command("config")
    .description("print the entry that makes a client start sluice")
    .argument("<client>", CLIENT_NAMES)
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
  const client = clientNamed(given).newServer;
  const mode = parseMode(words, self);
  const { name } = mode.opts<{ name: string }>();
  if (!/^[\w-]+$/.test(name)) {
    throw usageError(`"${name}" cannot be a server's name.`, "Use letters, digits, - and _.");
  }

  // Making the server checks its options, and opens nothing.
  if (mode.name() === "serve") await createServer(toServerOptions(mode.opts()));
  const launch = await launchOf(mode, client);
  printData(client.entry(client.usableName?.(name) ?? name, launch));
  printNotice(`sluice: put this in ${client.file}.`);
  for (const warning of warningsFor(launch, client)) printNotice(`sluice: ${warning}`);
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
  mode.option("--env <name>", "a variable to pass on", collect);
  mode.option("-h, --help").on("option:help", () => self.help());
  return mode.parse(isNamed ? words.slice(1) : words, { from: "user" });
}

/** Points the history tools at the client's own sessions, and gives the variables that locate them. */
function chooseHistory(mode: Command, { history }: NewServer): string[] {
  const { tools, historyAgent } = mode.opts<ServerFlags>();
  if (!history || mode.name() !== "serve" || tools?.includes("history") === false) return [];
  mode.setOptionValueWithSource("historyAgent", historyAgent ?? history.agent, "cli");
  return [history.homeVariable];
}

/** The variables that the server will need. Headers are rewritten so that no client expands them. */
function chooseSecrets(mode: Command): string[] {
  const { env = [], header = [] } = mode.opts<{ env?: string[]; header?: string[] }>();
  if (!env.every((name) => /^[A-Za-z_]\w*$/.test(name))) {
    throw usageError("--env takes the name of a variable, without its value.", "Export the value.");
  }
  const headers = header.map(protectVariables);
  if (header.length > 0) {
    mode.setOptionValueWithSource(
      "header",
      headers.map((each) => each.header),
      "cli",
    );
  }
  const own = Object.keys(process.env).filter((name) => SERVERS_VARIABLE.test(name));
  return [...new Set([...env, ...headers.flatMap(({ names }) => names), ...own])];
}

/** A client starts its servers in a folder of its own choosing, often with a bare PATH. */
async function launchOf(mode: Command, client: NewServer): Promise<Launch> {
  const flags = mode.opts<{ root?: string; url?: string }>();
  const homeVariables = chooseHistory(mode, client);
  const secrets = chooseSecrets(mode);
  // With no root, the server follows the client from one project or worktree to the next.
  if (flags.root || client.pinsRoot) {
    mode.setOptionValueWithSource("root", projectRoot(flags.root), "cli");
  }
  const given = mode.options.filter(
    (option) =>
      !OWN_FLAGS.has(option.long) && mode.getOptionValueSource(option.attributeName()) === "cli",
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
  return { command: process.execPath, args, env, secrets };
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
  return values.flatMap((each) => [flag, /-(?:file|home)$/.test(flag) ? resolve(each) : each]);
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

function warningsFor({ args, secrets }: Launch, { standsAlone }: NewServer): string[] {
  const ours = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const root = ours.includes("--root") ? ours[ours.indexOf("--root") + 1] : undefined;
  const needsRoot = standsAlone && root === undefined && args[1] === "serve";
  const advice = standsAlone
    ? "these may hold secrets, so add them to the entry's env yourself"
    : "start the client with these variables set";
  return [
    root !== undefined && !existsSync(root) && `the root ${root} does not exist.`,
    ours.some((word) => WRITTEN_SECRET.test(word)) &&
      "a --header holds a secret, which is now in the entry. Write ${NAME} in its place.",
    needsRoot && "this client has no workspace. For history, search and commits, add --root.",
    secrets.length > 0 && `${advice}: ${secrets.join(", ")}.`,
    args[0]?.includes("_npx") &&
      "this copy is in npx's cache, which may be cleared. Install mcp-sluice for a lasting path.",
  ].filter((warning) => typeof warning === "string");
}
