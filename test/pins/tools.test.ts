import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { launch } from "../cli.js";
import { jsonLines, scratchFolder } from "../helpers.js";
import { recordPath } from "./record.js";

const released = jsonLines(readFileSync(recordPath("tools.jsonl"), "utf8").trimEnd());

const branchesOf = (schema) => schema.oneOf ?? schema.anyOf ?? [schema];
const valuesOf = (schema) => ("const" in schema ? [schema.const] : schema.enum);
const keepsAll = (before, now) => !now || before?.every((item) => now.includes(item));
const typesOf = ({ type }) =>
  type && [type].flat().flatMap((name) => (name === "number" ? [name, "integer"] : name));

/** The places at which the current schema refuses, or no longer lists, what the released one took. */
function narrowings(before, now, path) {
  if (!now) return [path];
  return branchesOf(before).flatMap((branch) => {
    const attempts = branchesOf(now).map((other) => branchNarrowings(branch, other, path));
    return attempts.toSorted((a, b) => a.length - b.length)[0];
  });
}

function branchNarrowings(before, now, path) {
  const holds = {
    type: keepsAll(typesOf(before), typesOf(now)),
    values: keepsAll(valuesOf(before), valuesOf(now)),
    required: (now.required ?? []).every((name) => before.required?.includes(name)),
    default:
      !("default" in before) || JSON.stringify(before.default) === JSON.stringify(now.default),
    pattern: !now.pattern || now.pattern === before.pattern,
    least: ["minimum", "minLength", "minItems"].every(
      (key) => !(key in now) || now[key] <= before[key],
    ),
    most: ["maximum", "maxLength", "maxItems"].every(
      (key) => !(key in now) || now[key] >= before[key],
    ),
  };
  return [
    ...Object.keys(holds).flatMap((rule) => (holds[rule] ? [] : `${path} ${rule}`)),
    ...Object.entries(before.properties ?? {}).flatMap(([name, field]) =>
      narrowings(field, now.properties?.[name], `${path}.${name}`),
    ),
    ...(before.items ? narrowings(before.items, now.items ?? {}, `${path}[]`) : []),
  ];
}

const lostFrom = (tools) =>
  released.flatMap(({ name, inputSchema }) =>
    narrowings(inputSchema, tools.find((tool) => tool.name === name)?.inputSchema, name),
  );

test("every released tool still takes every call that it took", async () => {
  const flags = ["--tools", "all", "--schema-style", "union", "--root", scratchFolder()];
  expect(lostFrom((await launch(["serve", ...flags])).tools)).toEqual([]);
});

test("a removal or a narrowing would be noticed", () => {
  const changed = structuredClone(released).filter(({ name }) => name !== "merge_work");
  const read = changed.find(({ name }) => name === "read_result").inputSchema;
  delete read.properties.grep;
  read.required.push("offset");
  read.properties.offset.minimum = 1;
  read.properties.output_format.enum.pop();
  expect(lostFrom(changed)).toEqual([
    "merge_work",
    "read_result required",
    "read_result.offset least",
    "read_result.grep",
    "read_result.output_format values",
  ]);
});
