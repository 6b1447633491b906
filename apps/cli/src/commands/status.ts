import { readStatus, type Status } from "@mcp-sluice/clients";
import { readUsage, USAGE_DAYS } from "@mcp-sluice/clients/usage";
import { projectRoot } from "@mcp-sluice/internal/project";
import type { Command } from "commander";
import type { RootFlag } from "../flags/project-options.js";
import { printData } from "../terminal/print.js";
import { drawUsage } from "../terminal/usage-chart.js";
import { addClientArguments, headingOf, INSTALLATION, titleOf } from "./client-scope.js";

const LEGEND = `"client alone" is what the client would have shown without Sluice. What a model reads from a file
is not counted, with Sluice or without. "listing" is what was added to the server's list of tools.`;

export function addStatusCommand(program: Command): void {
  addClientArguments(program.command("status"))
    .description("show what is wrapped, whether it starts, and what was cut")
    .option("--no-start", "start no server")
    .option("--json", "print it all as JSON")
    .addHelpText("after", "\nExamples:\n  sluice status\n  sluice status codex --no-start")
    .action(status);
}

async function status(
  clients: string[],
  flags: RootFlag & { start: boolean; json?: boolean },
): Promise<void> {
  const found = await readStatus({ clients, root: projectRoot(flags.root) }, INSTALLATION, flags);
  const usage = await readUsage();
  if (flags.json) return printData(JSON.stringify({ ...found, usage }, null, 2));
  const counts =
    usage.length === 0
      ? ["Nothing has gone through Sluice yet."]
      : [`The last ${USAGE_DAYS} days, in estimated tokens:`, drawUsage(usage), LEGEND];
  printData([describe(found), ...counts].join("\n\n"));
}

function describe({ servers, shells, problems }: Status): string {
  const rows = [
    ...servers.map((server) => ({ ...server, title: `${titleOf(server)}: ${stateOf(server)}` })),
    ...shells.map((shell) => ({ ...shell, title: "its shell: wrapped" })),
    ...problems.map((problem) => ({ ...problem, title: "not read", fix: undefined })),
  ];
  const sections = new Map<string, string[]>();
  for (const { client, file, title, detail, fix } of rows) {
    const more = [detail, fix].flatMap((text) => text?.split("\n") ?? []);
    const lines = sections.get(file) ?? [headingOf(client, file)];
    sections.set(file, [...lines, `  ${title}`, ...more.map((line) => `    ${line}`)]);
  }
  const text = [...sections.values()].map((lines) => lines.join("\n")).join("\n\n");
  return text || "No server was found in your settings or this project's.";
}

function stateOf({ wrapped, starts, tools }: Status["servers"][number]): string {
  if (!wrapped) return "not wrapped";
  if (starts === undefined) return "wrapped";
  return starts ? `wrapped, and starts with ${tools} tools` : "wrapped, but DOES NOT START";
}
