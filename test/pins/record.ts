import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const recordPath = (name) => fileURLToPath(new URL(`52866bf/${name}`, import.meta.url));

export const readRecord = (name) => JSON.parse(readFileSync(recordPath(name), "utf8"));

/** Writes files, given by their paths below the folder. */
export function writeFiles(folder, files, options?) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, options);
  }
}
