import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../helpers.js";
import { run, tool, WORKSPACE } from "./shell.js";

const folders = ["packages", "apps"].flatMap((group) =>
  readdirSync(join(WORKSPACE, group)).map((name) => join(WORKSPACE, group, name)),
);
export const PUBLIC = new Map(
  folders
    .map((folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8")))
    .filter((manifest) => !manifest.private)
    .map((manifest) => [manifest.name, manifest]),
);

export const tarballs = scratchFolder();
export const tarballOf = (name) =>
  join(tarballs, `${name.replace("@", "").replace("/", "-")}-${PUBLIC.get(name).version}.tgz`);

/** A package's tarball, and those of the workspace's packages that it depends on. */
export function withOwnDependencies(name) {
  const own = Object.keys(PUBLIC.get(name).dependencies ?? {}).filter((each) => PUBLIC.has(each));
  return [...new Set([tarballOf(name), ...own.flatMap(withOwnDependencies)])];
}

export function pack(names = [...PUBLIC.keys()]) {
  const filters = names.flatMap((name) => ["--filter", name]);
  run(tool("pnpm"), [...filters, "pack", "--pack-destination", tarballs], WORKSPACE);
}
