import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { scratchFolder } from "../helpers.js";

/** Oldest first. */
export const RELEASES = ["52866bf", "1a6e739"];

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));

export function recordOf(release) {
  const recordPath = (name) => pathOf(`${release}/${name}`);
  return { recordPath, readRecord: (name) => JSON.parse(readFileSync(recordPath(name), "utf8")) };
}

/** Writes files, given by their paths below the folder. */
export function writeFiles(folder, files, options?) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, options);
  }
}

/** A project that holds a release's examples, and has today's packages installed. */
export function projectWithExamples(release) {
  const folder = scratchFolder();
  const programs = Object.entries(recordOf(release).readRecord("programs.json"));
  writeFiles(folder, Object.fromEntries(programs.map(([name, lines]) => [name, lines.join("\n")])));
  writeFiles(folder, { "package.json": '{"type":"module"}' });
  symlinkSync(pathOf("../../apps/examples/node_modules"), join(folder, "node_modules"), "junction");
  return folder;
}
