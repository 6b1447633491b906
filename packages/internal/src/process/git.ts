// The one way in which Sluice runs git.
import { errorCode } from "../errors/thrown.js";
import { ToolError } from "../errors/tool-error.js";
import { maskSecrets } from "../text/mask.js";
import { runCommand } from "./run.js";

const MIB = 1024 * 1024;
const TIMEOUT_MS = 600_000;
const MAX_OUTPUT_BYTES = 256 * MIB;

interface GitOptions {
  /** Added to this process's environment. An undefined value removes a variable. */
  env?: NodeJS.ProcessEnv;
  /** Each overrides one of git's settings, as `-c` does. */
  settings?: readonly string[];
  input?: string;
  signal?: AbortSignal;
  timeoutMs?: number;
  maxOutputBytes?: number;
}

/** What git prints. If it fails, the error quotes what it said. */
export async function runGit(
  cwd: string,
  args: string[],
  options: GitOptions = {},
): Promise<Buffer> {
  const { settings = [], timeoutMs = TIMEOUT_MS, maxOutputBytes = MAX_OUTPUT_BYTES } = options;
  const name = `git ${args.find((word, index) => word !== "-c" && args[index - 1] !== "-c")}`;
  const chunks: Buffer[] = [];
  let [size, complaint] = [0, ""];
  const command = ["git", "-C", cwd, ...settings.flatMap((setting) => ["-c", setting]), ...args];
  const status = await runCommand(command, {
    name,
    timeoutMs,
    env: { ...process.env, ...options.env },
    input: options.input,
    signal: options.signal,
    read(stdout, stderr) {
      stdout.on("data", (chunk: Buffer) => {
        // Git ends by itself once its pipe is closed.
        if ((size += chunk.length) > maxOutputBytes) stdout.destroy();
        else chunks.push(chunk);
      });
      stderr.setEncoding("utf8").on("data", (text: string) => (complaint += text));
    },
  }).catch((error: unknown) => {
    if (errorCode(error) === "ENOENT") {
      throw new ToolError("GIT_ERROR", "git was not found.", { suggestion: "Install git." });
    }
    if (size <= maxOutputBytes) throw error;
  });

  if (size > maxOutputBytes) {
    const message = `${name} printed more than the limit of ${maxOutputBytes / MIB} MiB.`;
    throw new ToolError("LIMIT_EXCEEDED", message, {
      suggestion: "Leave generated files out of the change, or split it.",
    });
  }
  if (status === 0) return Buffer.concat(chunks);
  throw new GitFailed(`${name} failed: ${maskSecrets(complaint).trim()}`);
}

/** Git ran, and ended with another status than 0. */
export class GitFailed extends ToolError {
  constructor(message: string) {
    super("GIT_ERROR", message, { suggestion: "Mend what git reports, and try again." });
  }
}
