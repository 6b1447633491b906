import { resolve } from "node:path";
import { addCounts, noCounts, recordUsage } from "@mcp-sluice/clients/usage";
import type { Format } from "@mcp-sluice/formatters";
import type { ResultStore } from "@mcp-sluice/output";
import type { Usage } from "@mcp-sluice/proxy";
import { openResultStore } from "@mcp-sluice/server";
import { type Command, InvalidArgumentError } from "commander";
import { usageError } from "../terminal/exit.js";
import { atLeast, collect, parseFormat } from "../flags/flag-values.js";
import { grouped, printNotice } from "../terminal/print.js";
import { addFailureOption, addRootOption, type RootFlag } from "../flags/project-options.js";
import { addUpstreamOptions, toUpstream, type UpstreamFlags } from "../flags/upstream-flags.js";

const EXAMPLES = `
Examples:
  sluice proxy -- npx -y @modelcontextprotocol/server-filesystem ~/code
  sluice proxy --exclude 'delete_*' --url https://example.com/mcp --header 'Authorization: Bearer \${TOKEN}'`;

interface ProxyFlags extends UpstreamFlags, RootFlag {
  label?: string;
  home?: string;
  include?: string[];
  exclude?: string[];
  pass?: string[];
  maxBytes?: number;
  maxTokens?: number;
  format?: Format;
  readToolName?: string;
  singleBlock?: boolean;
  timeoutMs?: number;
  resetTimeoutOnProgress?: boolean;
  concurrency?: number;
  onFailure?: "report" | "halt";
}

export function addProxyCommand(program: Command): void {
  addProxyOptions(program.command("proxy"))
    .description("stand in front of another MCP server, and bound its results")
    .addHelpText("after", EXAMPLES)
    .action(proxy);
}

export function addProxyOptions(command: Command): Command {
  addUpstreamOptions(command)
    .argument("[command...]", "the server's command, after --")
    .option("--label <name>", "its name in `sluice status` (default: the server's own)")
    .option("--home <dir>", "where results and counts are kept (default: SLUICE_HOME)")
    .option("--include <glob>", "serve only these tools; may be repeated", collect)
    .option("--exclude <glob>", "hide these tools; may be repeated", collect)
    .option("--pass <glob>", "leave these tools wholly alone; may be repeated", collect)
    .option("--max-bytes <n>", "the budget of a result (default: 51200)", atLeast(512))
    .option("--max-tokens <n>", "the same in estimated tokens (default: 8000)", atLeast(100))
    .option("--format <name>", "write every JSON result in this format", parseFormat)
    .option(
      "--read-tool-name <name>",
      "another name for read_result, as for a second proxy",
      parseToolName,
    )
    .option("--single-block", "join data and notice, for a client that shows only the first block")
    .option(
      "--timeout-ms <n>",
      "how long a call may take (default: no limit, unless halting)",
      atLeast(1),
    )
    .option("--reset-timeout-on-progress", "each report of progress starts --timeout-ms anew")
    .option("--concurrency <n>", "how many calls may run at once (default: no limit)", atLeast(1));
  return addRootOption(addFailureOption(command));
}

function parseToolName(name: string): string {
  if (/^[\w-]{1,64}$/.test(name)) return name;
  throw new InvalidArgumentError("Use up to 64 letters, digits, - and _.");
}

async function proxy(words: string[], flags: ProxyFlags): Promise<void> {
  const upstream = toUpstream(words, flags);
  if (flags.resetTimeoutOnProgress && !flags.timeoutMs) {
    throw usageError("--reset-timeout-on-progress has no timeout to reset.", "Add --timeout-ms.");
  }
  const stop = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => stop.abort());
  // The relay hears of a closed pipe itself, and must live to end the server.
  process.stdout.removeAllListeners("error");
  process.stderr.on("error", () => {});

  const { label, home } = flags;
  if (home) process.env.SLUICE_HOME = resolve(home);
  const total = noCounts();
  const onUsage = (usage: Usage): void => {
    addCounts(total, usage);
    // A page that is read back may be of another server's result, whose label is stored with it.
    recordUsage(label && usage.readBack === undefined ? { ...usage, server: label } : usage);
  };

  const { relay } = await import("@mcp-sluice/proxy");
  const store = labelled(openResultStore(), label);
  const options = { ...flags, store, onUsage, signal: stop.signal };
  await relay(upstream, options).finally(() => process.stdin.destroy());
  const [cameIn, shown, readBack] = [total.cameIn, total.shown, total.readBack].map(grouped);
  printNotice(
    `sluice: cut ${total.cut} of ${total.calls} results. ` +
      `Of about ${cameIn} tokens, ${shown} were shown and ${readBack} read back.`,
  );
  // A call that was never answered may still hold a timer.
  process.stdout.write("", () => process.exit());
}

/** A stored result records its server under the name that the person knows it by. */
function labelled(store: ResultStore, server: string | undefined): ResultStore {
  if (server === undefined) return store;
  return { ...store, put: (owner, id, result) => store.put(owner, id, { ...result, server }) };
}
