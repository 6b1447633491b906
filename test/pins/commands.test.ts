import { expect, test } from "vitest";
import { CLI } from "../cli.js";
import { commandsOf } from "./commands.js";
import { readRecord } from "./record.js";

const released = readRecord("commands.json");
const isRequired = (word = "") => word.startsWith("<");

function lostFrom(now) {
  return Object.entries(released).flatMap(([command, { operands, flags }]) => {
    const current = now[command];
    if (!current) return command;
    const lostOperands =
      current.operands.length < operands.length ||
      current.operands.some((word, n) => isRequired(word) && !isRequired(operands[n]));
    const lostFlags = Object.entries(flags).filter(([name, { value, choices }]) => {
      const flag = current.flags[name];
      if (!flag || (value && !flag.value)) return true;
      if (isRequired(flag.value) && !isRequired(value)) return true;
      return flag.choices && !choices?.every((choice) => flag.choices.includes(choice));
    });
    const names = [...(lostOperands ? ["arguments"] : []), ...lostFlags.map(([name]) => name)];
    return names.map((name) => `${command} ${name}`);
  });
}

test("every released command, argument, flag and choice is still there", async () => {
  expect(lostFrom(await commandsOf(CLI))).toEqual([]);
});

test("a removal or a narrowing would be noticed", () => {
  const changed = structuredClone(released);
  delete changed["review export"];
  delete changed.proxy.flags["--pass"];
  changed.filter.operands = ["<file>"];
  changed.filter.flags["--format"].choices.pop();
  expect(lostFrom(changed).sort()).toEqual([
    "filter --format",
    "filter arguments",
    "proxy --pass",
    "review export",
  ]);
});
