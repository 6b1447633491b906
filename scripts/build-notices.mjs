// The licences of other people's code that a build has bundled.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const SEPARATOR = `\n\n${"=".repeat(100)}\n\n`;

/** Reads and removes the bundler's metafiles. `others` are files of notices for code that those do not name. */
export function writeNotices(metafiles, others = []) {
  const inputs = metafiles.flatMap((file) =>
    Object.values(JSON.parse(readFileSync(file, "utf8")).outputs).flatMap((output) =>
      Object.keys(output.inputs),
    ),
  );
  for (const file of metafiles) rmSync(file);
  const bundled = inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  const notices = new Set([
    ...bundled.map(licenceOf),
    ...others.flatMap((file) => readFileSync(file, "utf8").split(SEPARATOR)),
  ]);
  if (notices.size > 0) writeFileSync("dist/THIRD-PARTY-NOTICES.txt", [...notices].join(SEPARATOR));
}

function licenceOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  const text = file ? readFileSync(join(folder, file), "utf8").trim() : "";
  return `${name} ${version} (${license})\n\n${text}`;
}
