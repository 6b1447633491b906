import type { Command } from "commander";

type AddCommand = (program: Command) => void;

// In the order of the help.
const COMMANDS = new Map<string, () => Promise<AddCommand>>([
  ["serve", async () => (await import("./commands/serve.js")).addServeCommand],
  ["config", async () => (await import("./commands/config.js")).addConfigCommand],
  ["wrap", async () => (await import("./commands/wrap.js")).addWrapCommand],
  ["unwrap", async () => (await import("./commands/wrap.js")).addUnwrapCommand],
  ["status", async () => (await import("./commands/status.js")).addStatusCommand],
  ["results", async () => (await import("./commands/results.js")).addResultsCommand],
  ["tools", async () => (await import("./commands/tools.js")).addToolsCommand],
  ["call", async () => (await import("./commands/call.js")).addCallCommand],
  ["proxy", async () => (await import("./commands/proxy.js")).addProxyCommand],
  ["lint", async () => (await import("./commands/lint.js")).addLintCommand],
  ["filter", async () => (await import("./commands/filter.js")).addFilterCommand],
  ["init", async () => (await import("./commands/init.js")).addInitCommand],
  ["check", async () => (await import("./commands/check.js")).addCheckCommand],
  ["commit", async () => (await import("./commands/commit.js")).addCommitCommand],
  ["failures", async () => (await import("./commands/failures.js")).addFailuresCommand],
  ["hook", async () => (await import("./commands/hook.js")).addHookCommand],
  ["review", async () => (await import("./commands/review.js")).addReviewCommand],
  ["sheets", async () => (await import("./commands/sheets.js")).addSheetsCommand],
]);

/** Loads only the command that was named, since a hook or a filter must start fast. Else all. */
export async function addCommands(program: Command, name = ""): Promise<void> {
  const named = COMMANDS.get(name);
  for (const load of named ? [named] : COMMANDS.values()) (await load())(program);
}
