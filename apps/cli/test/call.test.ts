import { expect, test } from "vitest";
import { projectWithPrompts, sluice } from "../../../test/cli.js";
import { jsonLines } from "../../../test/helpers.js";

const root = projectWithPrompts(Array.from({ length: 12 }, (_, n) => `a=${n}`));
const call = (...args) => sluice(["call", ...args, "--root", root]);

test("key=value pairs are typed by the schema, and may stand beside JSON", () => {
  const { status, stdout } = call(
    "query_user_messages",
    "pattern=a=1",
    "limit=2",
    '{"jq_filter":".[].content"}',
  );
  expect([status, stdout]).toEqual([0, '"a=11"\n"a=10"\n']);
});

test("the notice goes to stderr, and its call works from a new process", () => {
  const { stdout, stderr } = call("query_user_messages", "pattern=.");
  expect(jsonLines(stdout.trimEnd())).toHaveLength(10);
  const rest = call("read_result", /read_result (.*)/.exec(stderr)[1]);
  expect(jsonLines(rest.stdout.trimEnd()).map((row) => row.content)).toEqual(["a=1", "a=0"]);
});

test.each([
  [["call", "query_tools", "limt=1"], 1, 'Did you mean "limit"'],
  [["call", "query_tools", "limt=1", "--structured"], 1, "VALIDATION_ERROR"],
  [["call", "query_tool"], 2, "The tools are: "],
  [["call", "sheets_values"], 2, "--tools sheets"],
  [["call", "query_tools", "limit"], 2, "key=value"],
  [["call", "query_tools", "{limit:1}"], 2, "line 1, column 2"],
  [["--tools", "histroy"], 2, 'no toolset "histroy"'],
  [["fliter"], 2, "Did you mean filter"],
])("sluice %j exits %i", (args, status, message) => {
  expect(sluice(args)).toEqual({ status, stdout: "", stderr: expect.stringContaining(message) });
});

test("tools lists the tools, one tool's arguments, or the raw listing", () => {
  expect(sluice(["tools"]).stdout).toMatch(/^read_result +Query/m);
  expect(sluice(["tools", "read_result"]).stdout).toMatch(/^id +\(string, required\)/m);
  expect(JSON.parse(sluice(["tools", "--json", "--structured"]).stdout).tools[0]).toHaveProperty(
    "outputSchema",
  );
});
