import { isRecord } from "@mcp-sluice/internal/json";
import type { Command } from "commander";
import { connectLocally, findTool } from "./local-client.js";
import { printData } from "../terminal/print.js";
import { addServerOptions, type ServerFlags } from "../flags/server-options.js";

export function addToolsCommand(program: Command): void {
  addServerOptions(program.command("tools"))
    .description("list the server's tools, or one tool's arguments")
    .argument("[tool]", "the tool to describe")
    .option("--json", "print the tools/list result")
    .addHelpText("after", "\nExample:\n  sluice tools query_tools")
    .action(listTools);
}

async function listTools(
  name: string | undefined,
  flags: ServerFlags & { json?: boolean },
): Promise<void> {
  const { tools } = await connectLocally(flags);
  const chosen = name === undefined ? undefined : findTool(tools, name);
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
