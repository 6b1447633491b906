import { type ProcessOptions, runCommand } from "@mcp-sluice/internal/process";
import spawn from "cross-spawn";

interface Options extends Omit<ProcessOptions, "spawn" | "read"> {
  onStdout: (text: string) => void;
  onStderr: (text: string) => void;
}

/** Runs one of the project's commands, which on Windows may be a `.cmd` file, and reads its text. */
export function runProcess(command: string[], options: Options): Promise<number> {
  return runCommand(command, {
    ...options,
    spawn,
    read(stdout, stderr) {
      stdout.setEncoding("utf8").on("data", options.onStdout);
      stderr.setEncoding("utf8").on("data", options.onStderr);
    },
  });
}
