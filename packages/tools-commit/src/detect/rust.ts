import { posix } from "node:path";
import { type Command, command, isInside, type Kind, pathsIn, section } from "./kind.js";

interface Crate {
  folder: string;
  manifest: string;
}

export const rust: Kind = {
  manifest: /^Cargo\.toml$/,
  reads: ["Cargo.toml"],
  find(projects) {
    const crates = projects.map(({ folder, read }) => ({ folder, manifest: read("Cargo.toml") }));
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
function covers(workspace: Crate, { folder, manifest }: Crate): boolean {
  const settings = section(workspace.manifest, "workspace");
  if (settings === undefined || !isInside(folder, workspace.folder)) return false;
  const list = /^\s*exclude\s*=\s*\[([^\]]*)/m.exec(settings)?.[1] ?? "";
  const excluded = [...list.matchAll(/["']([^"']+)["']/g)].map(([, path = ""]) =>
    posix.join(workspace.folder, path, "/"),
  );
  const isApart = excluded.some((path) => `${folder}/`.startsWith(path));
  return !isApart && section(manifest, "workspace") === undefined;
}
