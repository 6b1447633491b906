import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { projectWithExamples, RELEASES, writeFiles } from "./record.js";

const WORKSPACE = fileURLToPath(new URL("../..", import.meta.url));

test.each(RELEASES)("the examples of %s still compile", (release) => {
  const folder = projectWithExamples(release);
  const config = {
    extends: join(WORKSPACE, "tsconfig.base.json"),
    compilerOptions: { noEmit: true, typeRoots: [join(WORKSPACE, "node_modules/@types")] },
    // No page of the manual showed this file.
    exclude: ["type-checks.ts", "node_modules"],
  };
  writeFiles(folder, { "tsconfig.json": JSON.stringify(config) });
  const tsc = join(WORKSPACE, "node_modules/typescript/bin/tsc");
  const { stdout, stderr } = spawnSync(process.execPath, [tsc, "-p", folder], { encoding: "utf8" });
  expect(stdout + stderr).toBe("");
});
