// Each `@example` must compile against the built packages. One that states a value, as in
// `sum(1, 2); // => 3`, is also run, and the value is checked.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../test/helpers.js";

const root = fileURLToPath(new URL("../../../", import.meta.url));
const read = (...parts) => readFileSync(join(root, ...parts), "utf8");

const PRELUDE = `import assert from "node:assert/strict";
declare const server: import("@modelcontextprotocol/sdk/server/mcp.js").McpServer;\n`;

const LIBRARIES = ["packages", "apps"]
  .flatMap((group) => readdirSync(join(root, group)).map((name) => join(group, name)))
  .filter((folder) => existsSync(join(root, folder, "package.json")))
  .filter((folder) => {
    const manifest = JSON.parse(read(folder, "package.json"));
    return manifest.exports && !manifest.private;
  });

function examplesIn(folder) {
  return readdirSync(join(root, folder, "src"), { recursive: true })
    .filter((file) => file.endsWith(".ts"))
    .flatMap((file) => [...read(folder, "src", file).matchAll(/@example\n.*```ts\n([^]*?)```/g)])
    .map(([, comment]) => comment.replace(/^ *\* ?/gm, ""));
}

test("every published library has an example", () => {
  expect(LIBRARIES.length).toBeGreaterThan(10);
  expect(LIBRARIES.filter((folder) => examplesIn(folder).length === 0)).toEqual([]);
});

test("the examples compile, and give the values that they state", () => {
  const cwd = scratchFolder();
  symlinkSync(join(root, "apps/examples/node_modules"), join(cwd, "node_modules"), "junction");
  const examples = LIBRARIES.flatMap(examplesIn).map((code, n) => {
    const checked = code.replace(/^(.+); \/\/ => (.+)$/gm, "assert.deepEqual($1, $2);");
    const name = `${/\w+(?=,| })/.exec(code)[0]}-${n}`;
    writeFileSync(join(cwd, `${name}.mts`), PRELUDE + checked);
    return { name, statesValue: checked !== code };
  });
  const expectSuccess = (...args) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
    expect(status, stdout + stderr).toBe(0);
  };

  expectSuccess(
    join(root, "node_modules/typescript/bin/tsc"),
    ...examples.map(({ name }) => `${name}.mts`),
    ..."--strict --skipLibCheck --module nodenext --target es2023 --types node".split(" "),
    "--typeRoots",
    join(root, "node_modules/@types"),
  );

  const toRun = examples.filter(({ statesValue }) => statesValue);
  expect(toRun.length).toBeGreaterThan(5);
  const imports = toRun.map(({ name }) => `await import("./${name}.mjs");`);
  expectSuccess("--input-type=module", "--eval", imports.join("\n"));
});
