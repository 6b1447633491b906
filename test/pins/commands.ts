// Reads the commands, arguments and flags of a CLI from its help.
import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** For each command, such as "review export": its arguments, and each flag's value and choices. */
export async function commandsOf(cli, path = []) {
  const { stdout } = await promisify(execFile)(process.execPath, [cli, ...path, "--help"]);
  const usage = /^Usage: .*/m.exec(stdout)[0];
  const operands = (usage.match(/[<[]\S+[>\]]/g) ?? []).filter(
    (word) => word !== "[options]" && word !== "[command]",
  );
  const flags = entriesUnder("Options", stdout).flatMap((entry) => {
    const [, names, value = ""] = /^(-[\w-]+(?:, -[\w-]+)?)(?: ([<[]\S+))?/.exec(entry);
    const listed = /\(choices:([^)]*)\)/.exec(entry)?.[1];
    const choices = listed && [...listed.matchAll(/"([^"]+)"/g)].map((match) => match[1]);
    return names.split(", ").map((name) => [name, { value, choices }]);
  });

  const commands = { [path.join(" ")]: { operands, flags: Object.fromEntries(flags) } };
  for (const [name] of entriesUnder("Commands", stdout).map((entry) => entry.split(" "))) {
    if (name !== "help") Object.assign(commands, await commandsOf(cli, [...path, name]));
  }
  return commands;
}

function entriesUnder(title, help) {
  const section = help.split("\n\n").find((paragraph) => paragraph.startsWith(`${title}:`)) ?? "";
  return section
    .split(/\n {2}(?=\S)/)
    .slice(1)
    .map((entry) => entry.replace(/\s+/g, " "));
}
