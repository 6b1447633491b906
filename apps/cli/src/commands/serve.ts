import { errorMessage } from "@mcp-sluice/internal/errors";
import { projectRoot, readProjectConfig } from "@mcp-sluice/internal/project";
import { createServer, serveStdio } from "@mcp-sluice/server";
import type { Command } from "commander";
import { usageError } from "../terminal/exit.js";
import { printNotice } from "../terminal/print.js";
import { addHttpOptions, type HttpFlags, runHttpServer } from "./serve-http.js";
import { addServerOptions, type ServerFlags, toServerOptions } from "../flags/server-options.js";

const EXAMPLES = `
Examples:
  sluice serve --root ~/code/shop --tools history,search
  SLUICE_TOKENS=ann:worker:$TOKEN sluice serve --http 3000`;

const WAITING = `sluice: waiting for an MCP client on stdin. Ctrl-C stops. At a terminal, try:
  sluice config claude-code   print the entry that makes a client start this server
  sluice tools                list its tools
  sluice --help               list the commands`;

export function addServeCommand(program: Command): void {
  addHttpOptions(addServerOptions(program.command("serve")))
    .description("run the MCP server, on stdio or HTTP (the default command)")
    .addHelpText("after", EXAMPLES)
    .action(serve);
}

async function serve(flags: ServerFlags & HttpFlags): Promise<void> {
  const options = toServerOptions(flags);
  // Most tools never read the file, so a mistake in it is no reason not to start.
  await readProjectConfig(projectRoot(flags.root)).catch((error: unknown) =>
    printNotice(`sluice: ${errorMessage(error)}`),
  );
  if (flags.http) return runHttpServer(flags, options);
  if (flags.tokensFile || flags.allowHost || flags.maxRequests) {
    throw usageError("--tokens-file, --allow-host and --max-requests are for HTTP.", "Add --http.");
  }
  if (process.stdin.isTTY) printNotice(WAITING);
  await serveStdio(() => createServer(options));
}
