// Writes docs/mcp-tools-reference.md under `npm run docs`, and otherwise checks that it is current.
import { expect, test } from "vitest";
import {
  jsonFile,
  SERVICE_KEY,
  startGoogle,
} from "../../../packages/tools-sheets/test/support/google.js";
import { launch } from "../../../test/cli.js";
import { callsIn, scratchFolder, texts } from "../../../test/helpers.js";
import { TOOLSETS } from "./reference/calls.js";
import { connectToCi } from "./reference/ci-server.js";
import { ADVICE, SCENARIOS } from "./reference/guide.js";
import { exchange, toolSection } from "./reference/markdown.js";
import { makeProject } from "./reference/project.js";

const INTRODUCTION = `# Tools reference

This page starts with [scenarios](#scenarios) and [advice on choosing parameters](#choosing-parameters). \
It then lists every tool of the bundled server, as \`tools/list\` gives it, with one call and its reply. Required parameters are bold. \
Every tool also takes the [output parameters](output.md#parameters).

\`npm run docs\` writes this page by running the calls on a small made-up project. \
Times and ids are replaced by fixed ones, long replies end in \`…\`, and the Sheets replies come from a stand-in for Google.`;

const REVIEWER_TOOLS = new Set([
  "get_pending_reviews",
  "claim_review",
  "get_work_detail",
  "submit_review",
  "add_suggestion",
]);

/** A new project with its own state, and a server for its worker and for its reviewer. */
async function openProject() {
  const root = makeProject();
  const env = {
    SLUICE_HOME: scratchFolder(),
    SLUICE_SHEETS_ENDPOINT: (await startGoogle()).url,
    SLUICE_SHEETS_KEY_FILE: jsonFile(SERVICE_KEY),
  };
  const serve = (...args) => launch(["--root", root, ...args], env);
  const [worker, reviewer] = await Promise.all([
    serve("--tools", "all", "--actor", "ann"),
    serve("--tools", "review", "--role", "reviewer", "--actor", "rob"),
  ]);

  async function replyOf(client, name, args) {
    const result = await client.call(name, args);
    expect.soft(result.isError, `${name}: ${texts(result)[0]}`).toBeUndefined();
    return texts(result)
      .join("\n")
      .replaceAll(root, "/shop")
      .replaceAll(env.SLUICE_HOME, "$SLUICE_HOME");
  }
  return { worker, reviewer, replyOf };
}

async function guideSections() {
  const { replyOf, ...clients } = await openProject();
  clients.ci = await connectToCi();

  const sections = [];
  for (const [heading, parts] of Object.entries({
    Scenarios: SCENARIOS,
    "Choosing parameters": ADVICE,
  })) {
    sections.push(`## ${heading}`);
    for (const { title, intro = [], steps } of parts) {
      sections.push(`### ${title}`, intro);
      for (const { say, by = "worker", call, resultOf, args, shows } of steps) {
        const id = resultOf && callsIn(await clients[by].call(resultOf)).at(-1).id;
        const reply = await replyOf(clients[by], call, { id, ...args });
        expect.soft(reply, say).toMatch(shows);
        const shownArgs = { id: resultOf && `<from ${resultOf}>`, ...args };
        sections.push(say, exchange(`${call} ${JSON.stringify(shownArgs)}`, reply));
      }
    }
  }
  return sections.flat();
}

async function toolSections() {
  const { worker, reviewer, replyOf } = await openProject();
  const replyTo = (name, args) => replyOf(REVIEWER_TOOLS.has(name) ? reviewer : worker, name, args);
  const listed = (name) => worker.tools.find((tool) => tool.name === name);

  const sections = [];
  for (const { name: toolset, title, calls, before = {} } of TOOLSETS) {
    sections.push(
      `## ${title}`,
      `\`--tools ${toolset}\`. [Its page](${toolset}.md) has the rules and limits.`,
    );
    for (const [name, args] of Object.entries(calls)) {
      if (before[name]) await replyTo(...before[name]);
      sections.push(toolSection(listed(name), args, await replyTo(name, args)));
    }
  }

  const [{ id }] = callsIn(await worker.call("query_tools", { max_output_bytes: 512 }));
  const reading = { jq_filter: "map(.ToolName) | unique" };
  sections.push(
    "## Every server",
    toolSection(
      listed("read_result"),
      { id: "…", ...reading },
      await replyTo("read_result", { id, ...reading }),
    ),
  );

  const shown = [...TOOLSETS.flatMap(({ calls }) => Object.keys(calls)), "read_result"];
  expect(shown.toSorted()).toEqual(worker.tools.map((tool) => tool.name).toSorted());
  return sections;
}

test("the reference is what the tools list and answer", async () => {
  const sections = [INTRODUCTION, await Promise.all([guideSections(), toolSections()])].flat(2);
  await expect(`${sections.join("\n\n")}\n`).toMatchFileSnapshot(
    "../../../docs/mcp-tools-reference.md",
  );
});
