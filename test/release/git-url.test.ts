// This install builds the whole workspace, so it has a file of its own, which runs beside the others.
import { test } from "vitest";
import { expectMainJobs } from "./main-jobs.js";
import { installed, WORKSPACE } from "./shell.js";

test("an install of the last commit from a git URL does the CLI's main jobs", async () => {
  await expectMainJobs(installed([`git+file://${WORKSPACE}`]));
});
