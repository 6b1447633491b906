import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { run } from "./shell.js";

/** jq in its process, SQLite, markdownlint, the index, and the server itself. */
export function expectMainJobs(folder) {
  const sluice = (args, input?) =>
    run(join(folder, "node_modules/.bin/sluice"), args, folder, input);
  expect(sluice(["filter", "--jq", "reduce .[].n as $n (0; . + $n)"], '[{"n":40},{"n":2}]')).toBe(
    "42\n",
  );

  const id = `p${Date.now()}`;
  sluice(["call", "create_project", `id=${id}`, "name=Shop"]);
  expect(sluice(["call", "list_projects"])).toContain(id);

  writeFileSync(join(folder, "notes.md"), "#  Rounding of prices\n");
  expect(sluice(["call", "fix_markdown_lint", 'files=["notes.md"]'])).toContain("notes.md");
  expect(sluice(["call", "search_code", "query=rounding"])).toContain("# Rounding of prices");

  const listing = sluice(["--tools", "all"], '{"jsonrpc":"2.0","id":1,"method":"tools/list"}');
  expect(JSON.parse(listing).result.tools.length).toBeGreaterThan(50);
}
