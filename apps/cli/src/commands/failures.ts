import type { FailureHandler, FailureStatus, Incident } from "@mcp-sluice/failure";
import { ToolError } from "@mcp-sluice/internal/errors";
import { shellLine, sluiceCommand } from "@mcp-sluice/internal/project";
import type { Command } from "commander";
import { usageError } from "../terminal/exit.js";
import { printData, printNotice } from "../terminal/print.js";
import { addRootOption, type RootFlag } from "../flags/project-options.js";

const EXAMPLES = `
Examples:
  sluice failures list
  sluice failures resolve 3f9a61c07b`;

type Flags = RootFlag & { json?: boolean; all?: boolean };

export function addFailuresCommand(program: Command): void {
  const failures = program
    .command("failures")
    .description("list, show and resolve the incidents of broken tools")
    .addHelpText("after", EXAMPLES);
  const subcommand = (name: string): Command =>
    addRootOption(failures.command(name)).option("--json", "print JSON");

  subcommand("list")
    .description("list open incidents")
    .option("--all", "resolved ones too")
    .addHelpText("after", "\nExample:\n  sluice failures list --all")
    .action(list);
  subcommand("show")
    .description("show one incident and its violations")
    .argument("<id>")
    .addHelpText("after", "\nExample:\n  sluice failures show 3f9a61c07b")
    .action(show);
  subcommand("resolve")
    .description("lift a halt, once its tool is repaired")
    .argument("[id]")
    .option("--all", "resolve every open incident")
    .addHelpText("after", "\nExample:\n  sluice failures resolve 3f9a61c07b")
    .action(resolve);
}

async function open({ root }: RootFlag): Promise<FailureHandler> {
  return (await import("@mcp-sluice/failure")).createFailureHandler({ root });
}

/** `elsewhere` has the incidents of this folder's servers that a client started in another. */
async function statusOf(flags: Flags): Promise<FailureStatus & { elsewhere: Incident[] }> {
  const status = await (await open(flags)).status({ includeResolved: flags.all });
  const { incidentsElsewhere } = await import("@mcp-sluice/failure/private");
  const elsewhere = (await incidentsElsewhere({ root: flags.root })).filter(
    (incident) => flags.all || incident.status !== "resolved",
  );
  return { ...status, incidents: [...status.incidents, ...elsewhere], elsewhere };
}

async function find(id: string, flags: Flags): Promise<Incident | undefined> {
  const { incidents } = await statusOf({ ...flags, all: true });
  const matches = incidents.filter((incident) => incident.id.toLowerCase() === id.toLowerCase());
  return matches.find(({ status }) => status !== "resolved") ?? matches[0];
}

async function list(flags: Flags): Promise<void> {
  const { elsewhere, ...status } = await statusOf(flags);
  const { missingHooks } = await import("@mcp-sluice/failure/private-hooks");
  // A broken git is no reason not to list the incidents.
  for (const problem of await missingHooks(flags).catch(() => [])) {
    printNotice(`sluice: ${problem}`);
  }
  if (flags.json) return printData(JSON.stringify(status, null, 2));
  const line = (incident: Incident): string =>
    summary(incident) + (elsewhere.includes(incident) ? `, project: ${incident.root}` : "");
  printData(status.incidents.map(line).join("\n"));
  if (status.incidents.length === 0) printNotice("No open incidents.");
  for (const { id, root } of status.incidents.filter((incident) => incident.status === "halted")) {
    const words = shellLine([id, "--root", root]);
    printNotice(
      `The project is halted. After a repair, run: ${sluiceCommand()} failures resolve ${words}`,
    );
  }
}

async function show(id: string, flags: Flags): Promise<void> {
  const incident = await find(id, flags);
  if (!incident) {
    throw new ToolError("NOT_FOUND", `This project has no incident "${id}".`, {
      suggestion: "`sluice failures list --all` shows the ids.",
    });
  }
  printData(flags.json ? JSON.stringify(incident, null, 2) : details(incident));
}

async function resolve(id: string | undefined, flags: Flags): Promise<void> {
  if ((id === undefined) !== Boolean(flags.all)) {
    throw usageError("Give either an id or --all.", "`sluice failures list` shows the ids.");
  }
  const { incidents, elsewhere } = await statusOf({ ...flags, all: false });
  const chosen = incidents.find((incident) => incident.id === id?.toLowerCase());
  const failures = await open(chosen && elsewhere.includes(chosen) ? chosen : flags);
  const { resolved, warnings } = await failures.resolve(id ?? { all: true });
  const { halted } = await failures.status();
  for (const warning of warnings) printNotice(`sluice: ${warning}`);
  if (flags.json) return printData(JSON.stringify({ halted, resolved }, null, 2));
  printData(resolved.map(summary).join("\n") || "Nothing to resolve.");
  printNotice(halted ? "Other incidents still halt the project." : "The project is not halted.");
}

function summary({ id, status, kind, tool, action, step, count, violations }: Incident): string {
  const where = [tool, action && `(${action})`, step && `at step ${step}`]
    .filter(Boolean)
    .join(" ");
  const attempts = violations.length > 0 ? `, violations: ${violations.length}` : "";
  return `${id}  ${status.padEnd(8)}  ${kind} in ${where}, count: ${count}${attempts}`;
}

function details(incident: Incident): string {
  const violations = incident.violations.map(
    ({ at, source, attempt }) => `${at}  ${source}: ${attempt}`,
  );
  const fields = {
    "First seen": incident.firstSeen,
    "Last seen": incident.lastSeen,
    Resolved: incident.resolvedAt,
    Project: incident.root,
    Plan: incident.plan,
    Error: incident.message,
    Arguments: incident.args,
    Stack: incident.stack?.replace(/^ +/gm, ""),
    Violations: violations.join("\n"),
  };
  const lines = Object.entries(fields).flatMap(([label, value]) =>
    value ? [`${label}:`.padEnd(12) + value.replaceAll("\n", `\n${" ".repeat(12)}`)] : [],
  );
  return [summary(incident), ...lines].join("\n");
}
