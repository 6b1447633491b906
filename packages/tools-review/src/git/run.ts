import { execFile } from "node:child_process";
import { ToolError } from "@mcp-sluice/kit";

const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

// These keep the user's settings from starting a program or changing how paths are printed.
const SETTINGS = [
  "core.fsmonitor=false",
  "core.hooksPath=/dev/null",
  "core.splitIndex=false",
  "core.quotePath=false",
  "diff.suppressBlankEmpty=false",
].flatMap((setting) => ["-c", setting]);

export interface Repository {
  root: string;
  env?: Record<string, string>;
  signal?: AbortSignal;
}

interface Outcome {
  status: number;
  stdout: Buffer;
  stderr: string;
}

export async function git(repository: Repository, args: string[], input = ""): Promise<Buffer> {
  const { status, stdout, stderr } = await run(repository, args, input);
  if (status === 0) return stdout;
  throw new ToolError("GIT_ERROR", `git ${args[0]} failed: ${stderr.trim()}`, {
    suggestion: "Mend what git reports, such as an unresolved conflict, and try again.",
  });
}

export async function gitLine(repository: Repository, args: string[]): Promise<string> {
  return (await git(repository, args)).toString().replace(/\n$/, "");
}

/** For a question that git answers with status 1 when there is no such thing. */
export async function gitLookup(repository: Repository, args: string[]): Promise<string | null> {
  const { status, stdout } = await run(repository, args, "");
  return status === 0 ? stdout.toString().trim() : null;
}

function run({ root, env, signal }: Repository, args: string[], input: string): Promise<Outcome> {
  const options = {
    env: { ...process.env, GIT_DIFF_OPTS: undefined, ...env },
    encoding: "buffer",
    maxBuffer: MAX_OUTPUT_BYTES,
    windowsHide: true,
    signal,
  } as const;
  return new Promise((resolve, reject) => {
    const command = ["-C", root, ...SETTINGS, ...args];
    const child = execFile("git", command, options, (error, stdout, stderr) => {
      const status = error ? error.code : 0;
      if (typeof status === "number") resolve({ status, stdout, stderr: stderr.toString() });
      else reject(problemOf(status) ?? error);
    });
    // When git ends without reading its input, its status says why.
    child.stdin?.on("error", () => {}).end(input);
  });
}

function problemOf(code: unknown): ToolError | undefined {
  if (code === "ENOENT") {
    return new ToolError("GIT_ERROR", "git is not on the server's PATH.", {
      suggestion: "Install git, or send the text as content.",
    });
  }
  if (code !== "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") return undefined;
  return new ToolError("LIMIT_EXCEEDED", "The diff is larger than the limit of 64 MiB.", {
    suggestion: "Leave generated files out of the change, or submit it in parts.",
  });
}
