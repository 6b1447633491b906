// A repository and a home for one test, with the CLI run inside them.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { CLI } from "../cli.js";
import { scratchFolder } from "../helpers.js";
import { installedProgram, runSession, scratchEnvironment } from "./harness/session.js";

const SCRIPTED = fileURLToPath(new URL("../scripted-server.mjs", import.meta.url));

export function newProject(app, { home = scratchFolder(), files = {} } = {}) {
  const project = scratchFolder();
  const env = scratchEnvironment(home);
  mkdirSync(env.CODEX_HOME, { recursive: true });
  writeFileSync(join(home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n");
  const run = (program, args, options = {}) =>
    execFileSync(program, args, { cwd: project, env, encoding: "utf8", stdio: "pipe", ...options });
  const git = (...args) => run("git", args).trim();
  const sluice = (...args) => run(process.execPath, [CLI, ...args]);
  const write = (name, text) => writeFileSync(join(project, name), text);

  for (const [name, text] of Object.entries({
    "rows.ts": "export function fitRows() {}\n",
    ...files,
  })) {
    write(name, text);
  }
  git("init", "--initial-branch=main");
  git("add", "--all");
  git("commit", "--message=First");

  const entries = [];
  return {
    home,
    project,
    entries,
    run,
    git,
    sluice,
    write,
    /** Gives the app the entry that `sluice config` prints for these arguments. */
    configure: (...args) => entries.push(sluice("config", app.name, ...args)),
    /** Adds a server with the app's own command, and gives the file that it wrote. */
    addServer(name, command) {
      const { args, file } = app.addServer({ home, project, entries }, name, command);
      const own = app.setUp({ home, project, entries }, "http://127.0.0.1:9").env;
      run(installedProgram(app.program), args, { env: { ...env, ...own }, input: "" });
      return file;
    },
    session: (script, options?) => runSession(app, { home, project, entries }, script, options),
  };
}

/** The command of a server whose tools, all reads, each return one text. */
export function serverOf(textsByTool) {
  const tools = Object.entries(textsByTool).map(([name, text]) => [
    name,
    {
      listing: { annotations: { readOnlyHint: true } },
      reply: { result: { content: [{ type: "text", text }] } },
    },
  ]);
  const script = join(scratchFolder(), "script.json");
  writeFileSync(script, JSON.stringify({ tools: Object.fromEntries(tools) }));
  return ["--", process.execPath, SCRIPTED, script];
}

/** The tool and the arguments that the notice in a text ends with. */
export function nextCallIn(text) {
  const [, tool, args] = /^Next: (\w+) (\{.*\})$/m.exec(text) ?? [];
  return tool ? [tool, JSON.parse(args)] : undefined;
}

export const numbered = (count, line) =>
  Array.from({ length: count }, (_, n) => line(n)).join("\n");
