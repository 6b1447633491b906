import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import type { Benchmark, Figure } from "../benchmark.js";
import { expectAnswer, median, timeOf } from "../measure.js";
import { SLUICE } from "../servers.js";

const ROUNDS = 7;
const PACKAGES = 20;
const FILES_IN_EACH = 100;
const TOOLS = ["lint-staged@16", "lefthook@2", "prettier@3", "eslint@9"];
const CHANGED = "packages/p7/src/f7.js";

const SETTINGS = {
  ".gitignore": "node_modules/\n",
  "eslint.config.mjs": 'export default [{ rules: { "no-undef": "error" } }];\n',
  ".lintstagedrc.json": JSON.stringify({ "*.js": ["prettier --write", "eslint"] }),
  "lefthook.yml": `pre-commit:
  piped: true
  jobs:
    - { run: "prettier --write {staged_files}", glob: "*.js", stage_fixed: true }
    - { run: "eslint {staged_files}", glob: "*.js" }
`,
  "sluice.config.json": JSON.stringify({
    commit: {
      checks: {
        format: { command: ["prettier", "--write", "{files}"], glob: "*.js" },
        quality: { command: ["eslint", "{files}"], glob: "*.js" },
      },
    },
  }),
};

export const commit: Benchmark = {
  name: "commit",
  title: "The commit gate",
  method: `A generated monorepo of ${PACKAGES * FILES_IN_EACH} files, and one staged file that \
needs formatting. Each tool runs \`prettier --write\` and \`eslint\` on it, and the time includes \
the commit. Medians of ${ROUNDS} runs in turns, after one in which Sluice makes its copy. It \
installs ${TOOLS.join(", ")} from npm.`,

  async run(scratch) {
    const root = join(scratch, "monorepo");
    const env = {
      PATH: [join(root, "node_modules/.bin"), process.env.PATH].join(delimiter),
      HOME: scratch,
      SLUICE_HOME: join(scratch, "state"),
    };
    const run = (program: string, ...args: string[]): string =>
      execFileSync(program, args, { cwd: root, env, encoding: "utf8", stdio: "pipe" });
    const gitCommit = (): string => run("git", "commit", "--quiet", "-m", "Change");
    generate(root);
    execFileSync("npm", ["install", "--no-save", "--ignore-scripts", ...TOOLS], { cwd: root });
    writeFileSync(join(scratch, ".gitconfig"), "[user]\nname = B\nemail = b@example.com\n");
    run("git", "init");
    run("git", "add", "--all");
    gitCommit();

    const gates = {
      sluice: () => run(process.execPath, SLUICE, "commit", "-m", "Change"),
      "lint-staged": () => run("lint-staged", "--quiet") + gitCommit(),
      lefthook: () => run("lefthook", "run", "pre-commit", "--no-auto-install") + gitCommit(),
    };
    const times = new Map<string, number[]>();
    let value = 0;
    for (let round = 0; round <= ROUNDS; round++) {
      for (const [name, gate] of Object.entries(gates)) {
        write(root, CHANGED, `export const changed=${++value}\n`);
        run("git", "add", CHANGED);
        times.set(name, [...(times.get(name) ?? []), await timeOf(gate)]);
        const committed = run("git", "show", `HEAD:${CHANGED}`);
        expectAnswer(committed === `export const changed = ${value};\n`, name);
      }
    }

    const usual = (name: string): number => median(times.get(name)?.slice(1) ?? []);
    const figure = (name: string): Figure => ({
      work: "A one-file commit",
      unit: "ms",
      ours: usual("sluice"),
      peer: { name, value: usual(name) },
    });
    return [figure("lint-staged"), figure("lefthook")];
  },
};

function generate(root: string): void {
  write(root, "package.json", JSON.stringify({ private: true, type: "module" }));
  for (const [name, text] of Object.entries(SETTINGS)) write(root, name, text);
  for (let p = 0; p < PACKAGES; p++) {
    write(root, `packages/p${p}/package.json`, JSON.stringify({ name: `p${p}`, type: "module" }));
    for (let f = 0; f < FILES_IN_EACH; f++) {
      write(root, `packages/p${p}/src/f${f}.js`, `export const value = ${p * 1000 + f};\n`);
    }
  }
}

function write(root: string, name: string, text: string): void {
  mkdirSync(dirname(join(root, name)), { recursive: true });
  writeFileSync(join(root, name), text);
}
