import { errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import { fieldsOf, isRecord, readJsonObject } from "@mcp-sluice/internal/json";
import { readErrorResult } from "@mcp-sluice/internal/mcp";
import { splitNotice } from "@mcp-sluice/output/private";
import type { Command } from "commander";
import { barFieldsOf, drawBars } from "../terminal/bars.js";
import { exitCodeFor, reportError, usageError } from "../terminal/exit.js";
import { type Connected, findTool, splitAtCommand, withClient } from "./local-client.js";
import { printData, printNotice } from "../terminal/print.js";
import { printAnswer } from "../terminal/print-answer.js";
import { addServerOptions, type ServerFlags } from "../flags/server-options.js";

// The tool has its own timeout, and the SDK's 60 s must not cut in before it.
const NO_TIMEOUT_MS = 2 ** 31 - 1;

// Another server's errors have no code, and are ordinary ones.
const SERVERS_ERROR = "TOOL_ERROR";

const EXAMPLES = `
Examples:
  sluice call query_tools status=error limit=5
  sluice call query_tools '{"jq_filter":"length"}'
  sluice call read_text_file path=big.json -- npx -y @modelcontextprotocol/server-filesystem .`;

type Args = Record<string, unknown>;

export function addCallCommand(program: Command): void {
  addServerOptions(program.command("call"))
    .description("call one tool and print its result")
    .usage("[options] <tool> [arguments...] [-- command...]")
    .argument("<tool>", "a name from `sluice tools`")
    .argument(
      "[arguments...]",
      "key=value pairs or a JSON object, and after -- another server's command",
    )
    .option("--json", "print the whole MCP result")
    .addHelpText("after", EXAMPLES)
    .action(call);
}

async function call(
  _name: string,
  _words: string[],
  flags: ServerFlags & { json?: boolean },
  self: Command,
): Promise<void> {
  const { words, command } = splitAtCommand(self);
  const [name, ...pairs] = words;
  if (!name) throw usageError("Name a tool before --.", "`sluice tools -- <command>` lists them.");
  const args = pairs.reduce(addArgument, {});
  await withClient(flags, command, (connected) =>
    callAndPrint(connected, { name, args, command, json: flags.json }),
  );
}

async function callAndPrint(
  { client, tools }: Connected,
  { name, args, command, json }: { name: string; args: Args; command: string[]; json?: boolean },
): Promise<void> {
  const result = await client
    .callTool({ name, arguments: args }, undefined, {
      timeout: NO_TIMEOUT_MS,
      onprogress: ({ progress, total, message }) =>
        printNotice(`[${progress}${total ? `/${total}` : ""}] ${message ?? name}`),
    })
    .catch((error: unknown) => {
      // The server refuses a tool that it does not know, and then the list is the best help.
      findTool(tools, name, command);
      throw command.length > 0 ? new ToolError(SERVERS_ERROR, errorMessage(error)) : error;
    });

  const content: unknown[] = Array.isArray(result.content) ? result.content : [];
  const blocks = content.filter(isRecord).map(textOf);
  if (blocks.length === 0 && result.structuredContent) {
    blocks.push(JSON.stringify(result.structuredContent));
  }
  const plainCode = command.length > 0 ? SERVERS_ERROR : "TOOL_FAILURE";
  const error = result.isError ? errorIn(blocks[0] ?? "", plainCode) : undefined;
  // The server may know what replaced a tool that it does not list.
  if (error?.suggestion && !tools.some((tool) => tool.name === name)) {
    throw usageError(error.message, error.suggestion);
  }
  const bars = barFieldsOf(findTool(tools, name, command));
  if (json) printData(JSON.stringify(result));
  else if (!error) printAnswer(splitNotice(asShown(blocks, args, bars)));
  if (!error) return;
  process.exitCode = json ? exitCodeFor(error.code) : reportError(error);
  if (!json) printNotice(blocks.slice(1).join("\n"));
}

/** A block that is not text, such as an image, is only named. */
function textOf(block: Args): string {
  const { text, mimeType, uri } = { ...fieldsOf(block.resource), ...block };
  if (typeof text === "string") return text;
  return `[${[block.type, mimeType, uri].filter((fact) => typeof fact === "string").join(" ")}]`;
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

function errorIn(text: string, plainCode: string): ToolError {
  const { code, message, ...options } = readErrorResult(text) ?? {
    code: plainCode,
    message: text,
  };
  return new ToolError(code, message, options);
}
