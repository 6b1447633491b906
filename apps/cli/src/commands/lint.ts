import { estimateTokens, format } from "@mcp-sluice/formatters";
import { ToolError } from "@mcp-sluice/internal/errors";
import { fieldsOf, readJson } from "@mcp-sluice/internal/json";
import type { Listing } from "@mcp-sluice/proxy";
import type { Finding } from "@mcp-sluice/schemas/json-schema";
import type { Command } from "commander";
import { usageError } from "../terminal/exit.js";
import { atLeast } from "../flags/flag-values.js";
import { printData } from "../terminal/print.js";
import { type EncodingFlag, encodingOption, readInput } from "../terminal/read-input.js";
import { addUpstreamOptions, toUpstream, type UpstreamFlags } from "../flags/upstream-flags.js";

const EXAMPLES = `
Examples:
  sluice lint -- node dist/server.js
  sluice lint --json tools.json`;

interface LintFlags extends UpstreamFlags, EncodingFlag {
  json?: boolean;
  strict?: boolean;
  timeoutMs?: number;
}

interface Cost {
  name: string;
  tokens: number;
}

export function addLintCommand(program: Command): void {
  addUpstreamOptions(program.command("lint"))
    .description("find what in a server's tools breaks which client")
    .argument(
      "[command...]",
      "the server's command after --, or a JSON file of its tools (- for stdin)",
    )
    .option("--json", "print JSON")
    .option("--strict", "exit 1 on a warning too")
    .option("--timeout-ms <n>", "how long to wait for the list (default: 60000)", atLeast(1))
    .addOption(encodingOption())
    .addHelpText("after", EXAMPLES)
    .action(lint);
}

async function lint(words: string[], _flags: LintFlags, command: Command): Promise<void> {
  const [first = "", ...rest] = words;
  const isFile = first === "-" || /\.json$/i.test(first);
  // A file takes no arguments, so flags after it are ours.
  const { operands = [], unknown = [] } = isFile ? command.parseOptions(rest) : {};
  const [extra] = [...operands, ...unknown];
  if (extra) {
    throw usageError(`"${extra}" is not expected after a file.`, "See `sluice lint --help`.");
  }
  const flags = command.opts<LintFlags>();
  const { tools, strayLines } = isFile
    ? await readListing(first, flags)
    : await (await import("@mcp-sluice/proxy")).fetchListing(toUpstream(words, flags), flags);

  const findings = (await import("@mcp-sluice/schemas/json-schema")).lintTools(tools, {
    strayLines,
  });
  const costs = tools.map((tool) => ({
    name: String(fieldsOf(tool).name),
    tokens: estimateTokens(format(tool, "json")),
  }));
  const tokens = costs.reduce((sum, cost) => sum + cost.tokens, 0);
  if (flags.json) {
    printData(JSON.stringify({ findings, tools: costs, tokens }, null, 2));
  } else {
    printData(
      [...describeFindings(findings), describeCosts(costs, tokens), tally(findings)].join("\n\n"),
    );
  }
  if (findings.some(({ severity }) => flags.strict || severity === "error")) process.exitCode = 1;
}

/** Takes a list of tools, a tools/list result, or the whole JSON-RPC reply. */
async function readListing(file: string, flags: EncodingFlag): Promise<Listing> {
  const text = await readInput(file, flags);
  const value = readJson(text, (problem) => new ToolError("INVALID_JSON", `${file} ${problem}.`));
  const tools = [value, fieldsOf(value).tools, fieldsOf(fieldsOf(value).result).tools].find(
    Array.isArray,
  );
  if (tools) return { tools, strayLines: [] };
  throw new ToolError("VALIDATION_ERROR", `${file} holds no list of tools.`, {
    suggestion: 'Give a tools/list result, {"tools": [...]}, or just that list.',
  });
}

/** One paragraph for each rule, since a fault tends to repeat in every tool. */
function describeFindings(findings: Finding[]): string[] {
  const firsts = findings.filter(
    (found, index) => findings.findIndex(({ rule }) => rule === found.rule) === index,
  );
  return firsts.map(({ rule, severity, breaks, fix }) => {
    const places = findings
      .filter((found) => found.rule === rule)
      .map(
        ({ tool, path, message }) =>
          `  ${[tool, path].filter(Boolean).join(" ") || "server"}: ${message}`,
      );
    return [`${severity}: ${rule}`, ...places, `  Breaks: ${breaks}`, `  Fix: ${fix}`].join("\n");
  });
}

function describeCosts(costs: Cost[], total: number): string {
  const rows = [
    ...costs.toSorted((a, b) => b.tokens - a.tokens),
    { name: "in all", tokens: total },
  ];
  const lines = rows.map(
    ({ name, tokens }) => `  ${String(tokens).padStart(String(total).length)}  ${name}`,
  );
  return ["Estimated tokens of the listing:", ...lines].join("\n");
}

function tally(findings: Finding[]): string {
  const errors = findings.filter(({ severity }) => severity === "error").length;
  return findings.length === 0
    ? "No findings."
    : `Errors: ${errors}. Warnings: ${findings.length - errors}.`;
}
