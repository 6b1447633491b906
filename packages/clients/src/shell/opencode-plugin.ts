// opencode has no hooks in its settings, but loads each file in its folder of plugins.
import type { HookEditor } from "./hook-editor.js";

const HEADING = "// `sluice wrap --shell` wrote this file, and `sluice unwrap` deletes it.";

const pluginFor = (words: string[]): string => `${HEADING}
import { execFile } from "node:child_process";

const [program, ...args] = ${JSON.stringify(words)};

export const SluiceShell = async () => ({
  "tool.execute.after": async ({ tool }, result) => {
    if (tool !== "bash" || !result?.metadata?.outputPath) return;
    const { outputPath, exit } = result.metadata;
    const event = JSON.stringify({ outputPath, exit, output: result.output });
    const answer = await new Promise((resolve) => {
      const done = (error, stdout) => resolve(error ? "" : stdout);
      execFile(program, args, { timeout: 60000 }, done).stdin.on("error", () => {}).end(event);
    }).catch(() => "");
    if (answer) result.output = answer;
  },
});
`;

export const OPENCODE_PLUGIN: HookEditor = {
  add(text, words) {
    if (text === "" || text.startsWith(HEADING)) return pluginFor(words);
    throw new Error("Sluice did not write this file. Give it another name.");
  },
  remove: (text) => (text.startsWith(HEADING) ? "" : text),
};
