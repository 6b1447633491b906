// The apps whose shell tool can be wrapped, and a long build to run in them.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CLAUDE_CODE, GEMINI_CLI, OPENCODE } from "./harness/apps.js";
import { numbered } from "./project.js";

export const ERROR =
  "src/pay.ts(41,7): error TS2322: Type 'string' is not assignable to type 'number'.";
export const LOG = numbered(5000, (n) =>
  n === 2500 ? ERROR : `[${n}/5000] Compiling module src/components/widget-${n}.ts ... ok`,
);
// opencode itself may miss what a command prints in its first or its last moment.
export const build = (status) => `sleep 0.3; cat build.log; sleep 0.3; exit ${status}`;

function writeIn(folder, name, text) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text);
}

export const geminiRule = (home, rule) =>
  writeIn(
    home,
    ".gemini/policies/own.toml",
    `[[rule]]\n${rule}\ndecision = "deny"\npriority = 900`,
  );

export const SHELLS = [
  {
    ...CLAUDE_CODE,
    hookFile: ".claude/settings.json",
    denyRemoval: ({ home }) =>
      writeIn(home, ".claude/settings.json", '{ "permissions": { "deny": ["Bash(rm:*)"] } }'),
    read: (file_path) => ({ name: "Read", input: { file_path, offset: 1234, limit: 3 } }),
  },
  {
    ...GEMINI_CLI,
    hookFile: ".gemini/settings.json",
    denyRemoval: ({ home }) =>
      geminiRule(home, 'toolName = "run_shell_command"\ncommandPrefix = "rm"'),
    read: (file_path) => ({
      name: "read_file",
      input: { file_path, start_line: 1234, end_line: 1236 },
    }),
  },
  {
    ...OPENCODE,
    hookFile: ".config/opencode/plugins/sluice-shell.js",
    denyRemoval: ({ project }) =>
      writeIn(project, "opencode.json", '{ "permission": { "bash": { "rm *": "deny" } } }'),
    read: (filePath) => ({ name: "read", input: { filePath, offset: 1234, limit: 3 } }),
  },
];
