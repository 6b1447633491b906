// The compiler compares each released export with today's, and builds the release's examples.
import { spawnSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join, posix } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { scratchFolder } from "../helpers.js";
import { readRecord, writeFiles } from "./record.js";

const WORKSPACE = fileURLToPath(new URL("../..", import.meta.url));
const { entries, files } = readRecord("declarations.json");

// Assignability misses an optional field that has gone, so `Lost` also walks the keys.
const COMPARISON = `
type Fn = (...args: never[]) => unknown;
type Leaf = string | number | boolean | bigint;
type Inner<T> = NonNullable<T extends readonly (infer Item)[] ? Item : Awaited<T>>;
type KeysOf<T> = T extends unknown ? keyof T & string : never;
type At<T, Key> = T extends unknown ? (Key extends keyof T ? T[Key] : never) : never;
type Args<T> = T extends (...args: infer List) => unknown ? List : never;
type Result<T> = T extends (...args: never[]) => infer Value ? Value : never;
type Takes<Old, New, Path extends string> = [Old] extends [New] ? never : \`\${Path} is narrower\`;
type Kind<T> = T extends Promise<infer Value> ? [Kind<Value>] : T extends readonly unknown[] ? "list"
  : T extends string ? string : T extends number ? number : T extends boolean ? boolean : T extends object ? object : T;
type Gives<Old, New, Path extends string> = [Old] extends [void] ? never
  : [Kind<New>] extends [Kind<Old>] ? never : \`\${Path} gives another kind of value\`;
type Walk<Old, New, Path extends string, Depth extends 0[]> =
  Old extends Leaf ? Takes<Old, New, Path>
  : Old extends readonly unknown[] ? Lost<Old[number], Inner<Extract<New, readonly unknown[]>>, Path, Depth>
  : Old extends Fn ?
    | Gives<Result<Old>, Result<New>, Path>
    | Lost<Result<Old>, Result<New>, \`\${Path}()\`, Depth>
    | { [N in "0" | "1" | "2" | "3"]: Lost<At<Args<Old>, N>, At<Args<New>, N>, \`\${Path}(\${N})\`, Depth> }["0" | "1" | "2" | "3"]
  : { [Key in KeysOf<Old>]: Key extends KeysOf<New>
      ? Lost<At<Old, Key>, At<New, Key>, \`\${Path}.\${Key}\`, Depth> : \`\${Path}.\${Key} is gone\` }[KeysOf<Old>];
type Lost<Old, New, Path extends string, Depth extends 0[] = []> =
  Depth["length"] extends 4 ? never : unknown extends Old | New ? never
  : [Old, New] extends [{ _zod: unknown }, { _zod: unknown }] ? never
  : Walk<Inner<Old>, Inner<New>, Path, [...Depth, 0]>;
type Value<Old, New, Path extends string> = Lost<Old, New, Path> | Takes<Args<Old>, Args<New>, Path>;
type Type<Old, New, Path extends string> = Lost<Old, New, Path> | Takes<Old, New, Path>;
declare function nothing<T>(): [T] extends [never] ? true : T;
`;

// Two copies of a unique symbol would never match, so both become the same plain key.
const comparable = (text) => text.replace(/const (\w+): unique symbol/g, 'const $1: "$1"');

function exportsOf(name) {
  const { folder } = entries[name.split("/", 2).join("/")];
  const manifest = JSON.parse(readFileSync(join(WORKSPACE, folder, "package.json"), "utf8"));
  const target = manifest.exports[name.replace(manifest.name, ".")];
  const { types, default: code } = target.import ?? target;
  return { file: posix.join(folder, types), code: join(WORKSPACE, folder, code) };
}

function currentFiles(file, found = {}) {
  if (file in found) return found;
  found[file] = readFileSync(join(WORKSPACE, file), "utf8");
  for (const [, name] of found[file].matchAll(/"(@mcp-sluice\/[^"]+)"/g)) {
    currentFiles(exportsOf(name).file, found);
  }
  for (const [, path] of found[file].matchAll(/(?:from |import\()"(\.[^"]+)\.js"/g)) {
    currentFiles(posix.join(posix.dirname(file), `${path}.d.ts`), found);
  }
  return found;
}

/** One version's declarations, whose imports of Sluice's packages stay inside that version. */
function writeVersion(folder, texts, fileOf) {
  const local = (text) =>
    text.replace(/"(@mcp-sluice\/[^"]+)"/g, (_, name) =>
      JSON.stringify(join(folder, fileOf(name)).replace(".d.ts", ".js")),
    );
  for (const [file, text] of Object.entries(texts)) {
    writeFiles(folder, { [file]: comparable(local(text)) });
  }
}

function compile(folder, dependenciesOf, sources) {
  symlinkSync(
    join(WORKSPACE, dependenciesOf, "node_modules"),
    join(folder, "node_modules"),
    "junction",
  );
  const typeRoots = [join(WORKSPACE, "node_modules/@types")];
  const paths = { zod: [join(WORKSPACE, "node_modules/zod/index.d.ts")] };
  const compilerOptions = { noEmit: true, noUnusedLocals: false, typeRoots, paths };
  const config = { extends: join(WORKSPACE, "tsconfig.base.json"), compilerOptions };
  writeFiles(folder, {
    ...sources,
    "package.json": '{"type":"module"}',
    "tsconfig.json": JSON.stringify({ ...config, files: Object.keys(sources) }),
  });
  const tsc = join(WORKSPACE, "node_modules/typescript/bin/tsc");
  const { stdout, stderr } = spawnSync(process.execPath, [tsc, "-p", folder], { encoding: "utf8" });
  return stdout + stderr;
}

function typeArguments(name) {
  const declared = new RegExp(`export (?:interface|type) ${name}<(.*?)> [={e]`);
  const list = Object.values(files)
    .flat()
    .map((line) => declared.exec(line)?.[1])
    .find(Boolean);
  return list
    ? `<${list
        .replace(/<.*>/g, "")
        .split(",")
        .map(() => "any")
        .join()}>`
    : "";
}

/** The compiler's complaints. `edit` changes today's declarations first. */
function compare(edit = (text) => text) {
  const folder = scratchFolder();
  const joined = Object.entries(files).map(([file, lines]) => [file, lines.join("\n")]);
  writeVersion(join(folder, "old"), Object.fromEntries(joined), (name) => entries[name].file);
  const current = {};
  for (const name of Object.keys(entries)) currentFiles(exportsOf(name).file, current);
  for (const file of Object.keys(current)) current[file] = edit(current[file]);
  writeVersion(join(folder, "new"), current, (name) => exportsOf(name).file);

  const checks = Object.entries(entries).flatMap(([name, { file, values, types }], n) => [
    `import * as old${n} from "./old/${file.replace(".d.ts", ".js")}";`,
    `import * as new${n} from "./new/${exportsOf(name).file.replace(".d.ts", ".js")}";`,
    ...values.map(
      (id) =>
        `nothing<Value<typeof old${n}.${id}, typeof new${n}.${id}, "${id}">>() satisfies true;`,
    ),
    ...types.map((id) => {
      const type = id + typeArguments(id);
      return `nothing<Type<old${n}.${type}, new${n}.${type}, "${id}">>() satisfies true;`;
    }),
  ]);
  return compile(folder, "packages/storage", { "check.ts": COMPARISON + checks.join("\n") });
}

test.each(Object.keys(entries))("%s still exports all that it did", async (name) => {
  const built = await import(pathToFileURL(exportsOf(name).code).href);
  expect(Object.keys(built)).toEqual(expect.arrayContaining(entries[name].values));
});

test("no released type has lost a field or become narrower", () => {
  expect(compare()).toBe("");
});

test("a removal or a narrowing would be noticed", () => {
  const complaints = compare((text) =>
    text
      .replace("showRows?: number;", "")
      .replace(/(function formatSearchResultsTOON\(.*\)): string/, "$1: Promise<string>")
      .replace('onFailure?: "report" | "halt"', 'onFailure?: "report"')
      .replace(
        "function estimateTokens(text: string",
        "function estimateTokens(text: string, n: 1",
      ),
  );
  expect(complaints).toContain("OutputOptions.showRows is gone");
  expect(complaints).toContain("FailureOptions is narrower");
  expect(complaints).toContain("formatSearchResultsTOON gives another kind of value");
  expect(complaints).toContain("estimateTokens is narrower");
});

test("the release's examples still compile", () => {
  const programs = Object.entries(readRecord("programs.json"));
  const sources = programs.map(([name, lines]) => [name, lines.join("\n")]);
  expect(compile(scratchFolder(), "apps/examples", Object.fromEntries(sources))).toBe("");
});
