import { isRecord } from "@mcp-sluice/internal/json";
import type { Command } from "commander";
import { findTool, splitAtCommand, withClient } from "./local-client.js";
import { usageError } from "../terminal/exit.js";
import { printData } from "../terminal/print.js";
import { addServerOptions, type ServerFlags } from "../flags/server-options.js";

export function addToolsCommand(program: Command): void {
  addServerOptions(program.command("tools"))
    .description("list the server's tools, or one tool's arguments")
    .usage("[options] [tool] [-- command...]")
    .argument("[words...]", "the tool to describe, and after -- another server's command")
    .option("--json", "print the tools/list result")
    .addHelpText("after", "\nExample:\n  sluice tools query_tools")
    .action(listTools);
}

async function listTools(
  _words: string[],
  flags: ServerFlags & { json?: boolean },
  self: Command,
): Promise<void> {
  const { words, command } = splitAtCommand(self);
  const [name, ...others] = words;
  if (others.length > 0) throw usageError("Name one tool.", "A server's command goes after --.");
  const tools = await withClient(flags, command, async (connected) => connected.tools);
  const chosen = name === undefined ? undefined : findTool(tools, name, command);
  if (flags.json) printData(JSON.stringify({ tools: chosen ? [chosen] : tools }, null, 2));
  else if (chosen) {
    printData(`${chosen.description}\n\n${columns(argumentRows(chosen.inputSchema, ""))}`);
  } else printData(columns(tools.map((tool) => [tool.name, tool.description ?? ""])));
}

function argumentRows(schema: Record<string, unknown>, prefix: string): [string, string][] {
  const properties = isRecord(schema.properties) ? schema.properties : {};
  const required: unknown[] = Array.isArray(schema.required) ? schema.required : [];
  return Object.entries(properties).flatMap(([key, field]): [string, string][] => {
    if (!isRecord(field)) return [];
    if (field.properties) return argumentRows(field, `${prefix}${key}.`);
    const type = Array.isArray(field.enum) ? field.enum.join("|") : field.type;
    const fallback = field.default !== undefined && `default ${JSON.stringify(field.default)}`;
    const facts = [type, required.includes(key) && "required", fallback].filter(Boolean).join(", ");
    return [[prefix + key, [`(${facts})`, field.description].filter(Boolean).join(" ")]];
  });
}

function columns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([name]) => name.length));
  return rows.map(([name, text]) => `${name.padEnd(width)}  ${text}`).join("\n");
}
