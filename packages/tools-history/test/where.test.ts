import fc from "fast-check";
import { expect, test } from "vitest";
import { errorOf, SEED } from "../../../test/helpers.js";
import { failure, project, result, use } from "./fixtures.js";

const at = (timestamp) => ({ timestamp: `2026-03-${timestamp}Z` });

async function served() {
  const history = await project({
    "s.jsonl": [
      use("a", "Bash", { command: "npm test", timeout: 9000 }, at("01T10:00:00")),
      { ...failure("a", "Exit code 1\nit's 100% broken\nsorry"), ...at("01T10:00:08") },
      use("b", "Read", { file_path: "/w/app/src/a_b.ts" }, at("02T10:00:00")),
      result("b", "const answer = 42", at("02T10:00:01")),
      use(
        "c",
        "Edit",
        { file_path: "/w/app/src/axb.ts", edits: [{ old: "x" }] },
        at("03T00:00:00"),
      ),
    ],
  });
  const ids = async (where, args = {}) =>
    (await history.rows("query_tools_advanced", { where, ...args }))
      .map((row) => row.ToolUseID)
      .join("");
  return { ...history, ids };
}

test.each([
  ["tool = 'Bash'", "a"],
  ["TOOL='bash' aNd Status='ERROR'", "a"],
  ['ToolName = Read or tool == "Edit"', "cb"],
  ["tool != 'Bash' AND NOT status <> 'success'", "b"],
  ["tool = 'Edit' OR tool = 'Bash' AND status = 'success'", "c"],
  ["(tool = 'Edit' OR tool = 'Bash') AND status = 'error'", "a"],
  ["tool in ('Read', 'Edit')", "cb"],
  ["tool not in ('Read','Edit')", "a"],
  ["duration_ms between 1000 and 8000", "ba"],
  ["duration_ms not between 0 and 1000 and status != 'pending'", "a"],
  ["DurationMs > 1000", "a"],
  ["timestamp >= '2026-03-02' and timestamp < '2026-03-03'", "b"],
  ["timestamp = '2026-03-01T12:00+02:00'", "a"],
  ["timestamp = '2026-03-02'", "b"],
  ["timestamp between '2026-03-01' and '2026-03-02'", "ba"],
  ["timestamp like '2026-03-02%'", "b"],
  ["error like '%it''s%sorry'", "a"],
  ["error like 'broken'", ""],
  ["error like '%0\\% b%'", "a"],
  ["error = ''", "cb"],
  ["file like '%a_b.ts'", "cb"],
  ["file like '%a\\_b.ts'", "b"],
  ["file like '%.'", ""],
  ["file not like '%.ts'", "a"],
  ["command regexp '^npm (test|ci)$'", "a"],
  ["output regexp '(?i)ANSWER'", "b"],
  ["signature like 'Bash:%broken'", "a"],
  ["input.timeout > 10000 or input.timeout >= 9000", "a"],
  ["input.edits.0.OLD = 'x'", "c"],
  ["input like '%a_b%' and turn <= 3 and subagent = false and session_id = 's'", "b"],
  ["input.constructor like '%'", ""],
  ["tool = ''' OR ''''='''", ""],
])("%s", async (where, expected) => {
  expect(await (await served()).ids(where)).toBe(expected);
});

test.each([
  ["tol = 'Bash'", 1, 'unknown field "tol"'],
  ["tool = 'Bash' and size > 1", 19, 'unknown field "size"'],
  ["tool = 'Bash' status = 'error'", 15, "expected AND, OR or the end"],
  ["tool = '🟡'; drop", 11, "expected AND, OR or the end"],
  ["tool = 'Bash", 8, "never closed"],
  ["(tool = 'Bash'", 15, "expected ), found the end"],
  ["tool =", 7, "expected a value"],
  ["tool is 'Bash'", 6, "expected =,"],
  ["status = 'failed'", 10, 'never "failed"'],
  ["duration_ms > 'slow'", 15, "expected a number"],
  ["timestamp > '2026-02-30'", 13, "expected a time"],
  ["timestamp > 'yesterday'", 13, "expected a time"],
  ["error regexp '(?=x)'", 14, "regexp"],
  ["(".repeat(200), 130, "128 levels"],
])("%s is refused at its position", async (where, position, problem) => {
  const error = errorOf(await (await served()).call("query_tools_advanced", { where }));
  expect(error.code).toBe("VALIDATION_ERROR");
  expect(error.message).toContain(`position ${position}:`);
  expect(error.message).toContain(problem);
});

test("limit keeps the newest matches", async () => {
  expect(await (await served()).ids("file like '%.ts'", { limit: 1 })).toBe("c");
});

test("any mix of AND, OR and NOT agrees with sets, whether or not a part needs text", async () => {
  const { ids } = await served();
  const atoms = [
    { text: "tool = 'Bash'", set: "a" },
    { text: "file like '%.ts'", set: "cb" },
    { text: "output like '%42'", set: "b" },
    { text: "error regexp 'broken'", set: "a" },
    { text: "input.edits like '%'", set: "c" },
  ];
  const keep = (holds) => ["c", "b", "a"].filter(holds).join("");
  const { condition } = fc.letrec<{ condition: { text: string; set: string } }>((tie) => ({
    condition: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(...atoms),
      tie("condition").map((a) => ({
        text: `not (${a.text})`,
        set: keep((id) => !a.set.includes(id)),
      })),
      fc.tuple(tie("condition"), tie("condition")).chain(([a, b]) =>
        fc.constantFrom(
          {
            text: `(${a.text}) and (${b.text})`,
            set: keep((id) => a.set.includes(id) && b.set.includes(id)),
          },
          { text: `(${a.text}) OR (${b.text})`, set: keep((id) => (a.set + b.set).includes(id)) },
        ),
      ),
    ),
  }));
  await fc.assert(
    fc.asyncProperty(condition, async ({ text, set }) => {
      expect(await ids(text)).toBe(set);
    }),
    { seed: SEED, numRuns: 100 },
  );
});
