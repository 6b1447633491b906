// The reference's scenarios and advice. Each step is run, and its reply must match `shows`.
import { ID } from "../../../../packages/tools-sheets/test/support/workbook.js";

const item = { workItemId: "work_001" };

export const SCENARIOS = [
  {
    title: "Find out what keeps going wrong",
    steps: [
      {
        say: "Group the project's failed calls by their signature, so that repeats are counted together.",
        call: "query_tools",
        args: {
          status: "error",
          jq_filter: "count_by(.ErrorSignature)",
        },
        shows: '"count":1',
      },
      {
        say: "Then give a signature to `query_context`, to see what happened round each such error.",
        call: "query_context",
        args: { error_signature: "Bash:pytest: command not found", window: 1 },
        shows: "pytest",
      },
    ],
  },
  {
    title: "Find a function and its callers",
    steps: [
      {
        say: "If you do not know its name, describe it.",
        call: "search_code",
        args: { query: "sum the prices of items", limit: 1 },
        shows: "function totalPrice",
      },
      {
        say: "Once you have the name, ask for its uses.",
        call: "search_code",
        args: { query: "totalPrice", find: "uses" },
        shows: "src/checkout.js",
      },
    ],
  },
  {
    title: "Have a change reviewed, and commit it",
    steps: [
      {
        say: "Work belongs to a project, which you create once. The filter only keeps this reply short.",
        call: "create_project",
        args: { id: "shop", name: "Shop", jq_filter: ".success" },
        shows: "true",
      },
      {
        say: "The worker submits what is staged. With `gitDiff` the server reads the change, so the model need not repeat it.",
        call: "submit_work",
        args: {
          projectId: "shop",
          type: "code",
          phase: "development",
          title: "Cart",
          gitDiff: "staged",
        },
        shows: "pending_review",
      },
      {
        say: "The reviewer, on a server of its own, lists the changed files first. `file` would give one file's diff.",
        by: "reviewer",
        call: "get_work_detail",
        args: { ...item, jq_filter: ".workItem.files | map(.path)" },
        shows: "src/cart.js",
      },
      {
        say: "It approves the change.",
        by: "reviewer",
        call: "submit_review",
        args: { ...item, verdict: "approve", summary: "Good." },
        shows: "approved",
      },
      {
        say: "The worker runs the checks and commits.",
        call: "run_commit_procedure",
        args: { message: "Add the cart", jq_filter: ".commit" },
        shows: /^"?[\da-f]{40}/,
      },
    ],
  },
  {
    title: "Try a change to a spreadsheet before you make it",
    steps: [
      {
        say: "`dry_run` does the look-ups and checks, and shows the request without sending it.",
        call: "sheets_values",
        args: {
          request: {
            action: "write",
            spreadsheet: ID,
            range: "A1",
            values: [["007"]],
            dry_run: true,
          },
        },
        shows: "RAW",
      },
    ],
  },
];

// These steps call a wrapped server that has the tutorial's log and timings.
const OUTPUT_STEPS = [
  {
    say: "**To learn what rows hold, use `stats_only`.** It describes every field, whereas a first answer may have room only for the oddest.",
    call: "list_tests",
    args: { jq_filter: "map({status, ms})", stats_only: true },
    shows: '"count":3024',
  },
  {
    say: "**To answer a question about rows, use `jq_filter`.** Count, sort and pick fields in the filter. Paging through the rows costs far more.",
    call: "list_tests",
    args: { jq_filter: 'map(select(.status == "failed") | {file, test})' },
    shows: "rounds a discount",
  },
  {
    say: "**A filter gets the rows inside text too,** such as CSV, a table, YAML or XML.",
    call: "read_result",
    resultOf: "get_timings",
    args: { jq_filter: "map(.ms) | max" },
    shows: /^2593$/,
  },
  {
    say:
      "**If you know the words to look for, use `grep`,** with `context` for the lines round each match. " +
      "If you know only the topic, use `query`, which ranks passages.",
    call: "read_result",
    resultOf: "get_log",
    args: { grep: "Expected:", context: 1 },
    shows: "Received: 1798",
  },
  {
    say:
      "**For a heading, a definition or a file in a map, use `section`, and for any other line use `line`.** " +
      "For the end of a result, give a negative `offset`.",
    call: "read_result",
    resultOf: "get_log",
    args: { line: 746, context: 1 },
    shows: "toBe(1799)",
  },
  {
    say:
      "**Leave `output_format` alone unless a program or a person reads the answer.** " +
      "The default, `auto`, is usually the cheapest. A script wants `json`, and a person `markdown`.",
    call: "list_tests",
    args: { jq_filter: ".[:2]", output_format: "markdown" },
    shows: "| file |",
  },
];

export const ADVICE = [
  {
    title: "Choosing output parameters",
    intro:
      "These work on every tool. Here they are sent to a wrapped server with a build log of 3,119 lines, and the timings of 3,024 tests as CSV and as rows. " +
      "Raise `max_output_tokens` only if you need all of a result, and use `read_result` rather than repeat a call that is slow or that writes.",
    steps: OUTPUT_STEPS.map((step) => ({ ...step, by: "ci" })),
  },
  {
    title: "Choosing history parameters",
    intro:
      "Start with the default `scope`. Use `repository` if the work was done in a worktree or a subfolder, " +
      "and `agent` if another agent did it. `since` and `until` narrow any tool to a period.",
    steps: [
      {
        say: "**Leave out `limit` when you count.** With no `limit`, jq sees every row, even if only some would be shown.",
        call: "query_tools",
        args: { jq_filter: "length" },
        shows: /^4$/,
      },
      {
        say: "A `limit` that you give applies before jq, so the same filter now counts only the newest rows.",
        call: "query_tools",
        args: { limit: 2, jq_filter: "length" },
        shows: /^2/,
      },
      {
        say:
          "**Use `query` for a topic, and `pattern` for exact text.** " +
          "`query` ignores case and English endings, whereas `pattern` is a case-sensitive regular expression.",
        call: "query_messages",
        args: { query: "rounded price", jq_filter: "map(.content)" },
        shows: "Fix the rounding of prices",
      },
    ],
  },
  {
    title: "Choosing search parameters",
    intro:
      "`limit` is 10 by default, and at most 50. Set `full` only if a snippet is not enough, since it gives whole chunks of up to 50 lines. " +
      'With `output_format: "markdown"`, each result is a section with a code block.',
    steps: [
      {
        say:
          "**Narrow a search with `path`, `glob` or `language`.** `path` is one folder or file. " +
          "`language` is a name or an extension, such as `python` or `ts`. " +
          "`glob` ignores case, and takes forms such as `*.{ts,tsx}` for any depth, `src/**/*.go`, " +
          "or `!test` for all other files.",
        call: "search_code",
        args: { query: "prices", glob: "*.md" },
        shows: "NOTES.md",
      },
      {
        say: "**Use `find` when you know a symbol's exact name.**",
        call: "search_code",
        args: { query: "totalPrice", find: "definition" },
        shows: "src/cart.js",
      },
    ],
  },
];
