import { ToolError } from "@mcp-sluice/internal/errors";
import { isRecord, readJsonObject } from "@mcp-sluice/internal/json";
import { readErrorResult } from "@mcp-sluice/internal/mcp";
import { splitNotice } from "@mcp-sluice/output/private";
import type { Command } from "commander";
import { barFieldsOf, drawBars } from "../terminal/bars.js";
import { exitCodeFor, reportError, usageError } from "../terminal/exit.js";
import { connectLocally, findTool } from "./local-client.js";
import { printData, printNotice } from "../terminal/print.js";
import { printAnswer } from "../terminal/print-answer.js";
import { addServerOptions, type ServerFlags } from "../flags/server-options.js";

// The tool has its own timeout, and the SDK's 60 s must not cut in before it.
const NO_TIMEOUT_MS = 2 ** 31 - 1;

const EXAMPLES = `
Examples:
  sluice call query_tools status=error limit=5
  sluice call query_tools '{"jq_filter":"length"}'`;

type Args = Record<string, unknown>;

export function addCallCommand(program: Command): void {
  addServerOptions(program.command("call"))
    .description("call one tool and print its result")
    .argument("<tool>", "a name from `sluice tools`")
    .argument("[arguments...]", "key=value pairs, or a JSON object")
    .option("--json", "print the whole MCP result")
    .addHelpText("after", EXAMPLES)
    .action(call);
}

async function call(
  name: string,
  words: string[],
  flags: ServerFlags & { json?: boolean },
): Promise<void> {
  const args = words.reduce(addArgument, {});
  const { client, tools } = await connectLocally(flags);
  const result = await client
    .callTool({ name, arguments: args }, undefined, {
      timeout: NO_TIMEOUT_MS,
      onprogress: ({ progress, total, message }) =>
        printNotice(`[${progress}${total ? `/${total}` : ""}] ${message ?? name}`),
    })
    .catch((error: unknown) => {
      // The server refuses a tool that it does not know, and then the list is the best help.
      findTool(tools, name);
      throw error;
    });

  const content: unknown[] = Array.isArray(result.content) ? result.content : [];
  const blocks = content
    .filter(isRecord)
    .map((block) => block.text)
    .filter((text) => typeof text === "string");
  const error = result.isError ? errorIn(blocks[0] ?? "") : undefined;
  // The server may know what replaced a tool that it does not list.
  if (error?.suggestion && !tools.some((tool) => tool.name === name)) {
    throw usageError(error.message, error.suggestion);
  }
  const bars = barFieldsOf(findTool(tools, name));
  if (flags.json) printData(JSON.stringify(result));
  else if (!error) printAnswer(splitNotice(asShown(blocks, args, bars)));
  if (!error) return;
  process.exitCode = flags.json ? exitCodeFor(error.code) : reportError(error);
  if (!flags.json) printNotice(blocks.slice(1).join("\n"));
}

function asShown(blocks: string[], args: Args, bars: string[] | undefined): string[] {
  if (!bars || !process.stdout.isTTY || args.output_format) return blocks;
  return blocks.map((block) => drawBars(block, bars, process.stdout.columns || 80) ?? block);
}

/** Values stay strings: the server turns them into numbers, booleans or JSON by the schema. */
function addArgument(args: Args, word: string): Args {
  if (word.trimStart().startsWith("{")) return { ...args, ...parseObject(word) };
  const equals = word.indexOf("=");
  if (equals < 1) {
    throw usageError(
      `"${word}" is not an argument.`,
      "Write key=value, or one JSON object in quotes.",
    );
  }
  return withValue(args, word.slice(0, equals).split("."), word.slice(equals + 1));
}

function withValue(args: Args, [key = "", ...rest]: string[], value: string): Args {
  const inner = isRecord(args[key]) ? args[key] : {};
  return { ...args, [key]: rest.length === 0 ? value : withValue(inner, rest, value) };
}

function parseObject(text: string): Args {
  const suggestion =
    "Put single quotes round the object, so that the shell keeps its double quotes.";
  return readJsonObject(text, (problem) =>
    usageError(`The object of arguments ${problem}.`, suggestion),
  );
}

function errorIn(text: string): ToolError {
  const { code, message, ...options } = readErrorResult(text) ?? {
    code: "TOOL_FAILURE",
    message: text,
  };
  return new ToolError(code, message, options);
}
