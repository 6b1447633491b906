import { Command } from "commander";
import manifest from "../package.json" with { type: "json" };
import { addCommands } from "./commands.js";
import { reportError } from "./terminal/exit.js";

const EXAMPLES = `
Examples:
  sluice wrap                          # bound the results of all your servers
  sluice config claude-code            # give a client Sluice's own tools
  sluice proxy -- npx -y some-server   # bound another server's results
  sluice help <command>`;

export async function runProgram(args: string[]): Promise<void> {
  const program = new Command("sluice")
    .description("MCP tool results that fit, schemas that work, and failures told apart.")
    .version(manifest.version)
    .addHelpText("after", EXAMPLES)
    .enablePositionalOptions()
    .exitOverride();

  // `sluice ... | head` closes the pipe once it has seen enough.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") process.exitCode = reportError(error);
    process.exit();
  });

  // Options alone mean `serve`. A mistyped command must not start a server that waits in silence.
  const [first = "--"] = args;
  const meansServe = first.startsWith("-") && !["-h", "--help", "-V", "--version"].includes(first);
  if (meansServe) args.unshift("serve");

  try {
    await addCommands(program, args[0]);
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    process.exitCode = reportError(error);
  }
}
