import { posix } from "node:path";
import { at } from "../config-values.js";
import { type Command, command, isInside, type Kind, pathsIn, readToml } from "./kind.js";

interface Crate {
  folder: string;
  manifest: string;
  /** Its `[workspace]` table, if it has one. */
  workspace: unknown;
}

export const rust: Kind = {
  manifest: /^Cargo\.toml$/,
  reads: ["Cargo.toml"],
  find(projects) {
    const crates = projects.map(({ folder, read }): Crate => {
      const manifest = read("Cargo.toml");
      return { folder, manifest, workspace: at(readToml(manifest), "workspace") };
    });
    const outermost = crates.filter((crate) => !crates.some((other) => covers(other, crate)));
    return outermost.map((crate) => ({
      folder: crate.folder,
      uses: crates
        .filter((other) => other === crate || covers(crate, other))
        .flatMap(({ manifest, folder }) => pathsIn(manifest, folder)),
      // Without these flags, a workspace that has a root package checks that package alone.
      commands: {
        format: [component("fmt", "--all")],
        type_check: [command("cargo", "check", "--workspace")],
        quality: [component("clippy", "--workspace")],
        tests: [command("cargo", "test", "--workspace")],
      },
    }));
  },
};

function component(name: string, flag: string): Command {
  return { ...command("cargo", name, flag), probe: ["cargo", name, "--version"] };
}

/** Cargo refuses a crate below a workspace unless it is a member, is excluded, or is a workspace. */
function covers(outer: Crate, { folder, workspace }: Crate): boolean {
  if (!outer.workspace || workspace || !isInside(folder, outer.folder)) return false;
  const excluded = [at(outer.workspace, "exclude") ?? []].flat().map(String);
  return !excluded.some((path) => `${folder}/`.startsWith(posix.join(outer.folder, path, "/")));
}
