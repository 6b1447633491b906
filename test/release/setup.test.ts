import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { WORKSPACE } from "./shell.js";

// `npm run test:release` has just run the set-up, and `npm start` repeats it before every command.
test("a workspace that is up to date is neither installed nor built again", () => {
  const options = { cwd: WORKSPACE, encoding: "utf8" };
  expect(spawnSync(process.execPath, ["scripts/setup.mjs"], options)).toMatchObject({
    status: 0,
    stderr: "",
  });
});
