// The steps that ask a tool for a verdict on what is staged.
import { z } from "zod";
import { type CheckName, isFixer } from "../checks/settings.js";
import { expectTree, indexChanged } from "../git/status.js";
import type { ToolCall } from "./call.js";
import { checksOutcome, findingsOutcome, MARKDOWN_STEP, STEP_NAMES } from "./outcomes.js";
import type { Run, Step } from "./step.js";

// A Python project may have two type checkers.
const COMMANDS_FOR_A_PROJECT = 2;

const status = z.enum(["passed", "failed", "skipped"]);
const tree = z.string().regex(/^[\da-f]{40,64}$/);
const text = z.string().optional();

const findingsReply = z.object({
  status: z.enum(["passed", "failed"]),
  tree,
  files_checked: z.number().optional(),
  fixed: z.array(z.string()).default([]),
  warnings: z.array(z.string()),
  findings: z.array(z.object({ file: z.string(), line: z.number(), message: z.string() })),
});

const checkRow = z.object({
  check: z.string(),
  name: text,
  status,
  command: text,
  cwd: text,
  hint: text,
  output: text,
});
const checksReply = z
  .object({
    status,
    tree: tree.optional(),
    warnings: z.array(z.string()),
    checks: z.array(checkRow).min(1),
  })
  .refine((reply) => reply.status !== "passed" || reply.tree, "A check that passed names its tree")
  .refine(
    (reply) => reply.status === "failed" || reply.checks.every((row) => row.status !== "failed"),
    "A failed check cannot pass",
  );

/** Steps 0 to 4. */
export function gateSteps(run: Run): Step[] {
  return [
    checkStep(run, "fix_errors"),
    checkStep(run, "format"),
    markdownStep(run),
    checkStep(run, "type_check"),
    checkStep(run, "quality"),
    checkStep(run, "tests"),
  ];
}

function checkStep(run: Run, check: CheckName): Step {
  const call = { tool: "execute_pre_commit_checks", args: { checks: [check], staged: true } };
  const { detect, listed, timeoutMs } = run.config.checks[check];
  const detectedMs = detect ? timeoutMs * COMMANDS_FOR_A_PROJECT * Math.max(1, run.projects) : 0;
  return {
    ...call,
    name: STEP_NAMES[check],
    extraMs: listed.reduce((sum, own) => sum + (own.timeoutMs ?? timeoutMs), detectedMs),
    async work(signal) {
      const reply = checksReply
        .refine(({ checks }) => checks.every((row) => row.check === check), `Expected ${check}`)
        .parse(await run.call(call, signal));
      await followTree(run, reply.tree, isFixer(check));
      if (reply.status === "passed") run.checked.add("commands");
      else for (const warning of reply.warnings) run.warnings.add(warning);
      return checksOutcome(reply);
    },
  };
}

export function markdownStep(run: Run): Step {
  const skip = !run.config.markdownLint && 'Turned off by "commit.markdownLint".';
  const call = { tool: "fix_markdown_lint", args: { scope: "staged" } };
  return { ...findingsStep(run, call, true), name: MARKDOWN_STEP, skip };
}

export function validateStep(run: Run, name: string, action: string): Step {
  return {
    ...findingsStep(run, { tool: "validate", action, args: { staged: true } }, false),
    name,
  };
}

function findingsStep(run: Run, call: ToolCall, fixes: boolean): Omit<Step, "name"> {
  return {
    ...call,
    async work(signal) {
      const reply = findingsReply.parse(await run.call(call, signal));
      await followTree(run, reply.tree, fixes);
      if (reply.files_checked) run.checked.add("markdown");
      return findingsOutcome(reply);
    },
  };
}

/** A verdict counts only for the content that will be committed. */
async function followTree(run: Run, checked: string | undefined, fixes: boolean): Promise<void> {
  if (checked === undefined) return;
  if (!fixes && checked !== run.tree) throw indexChanged();
  await expectTree(run.repository, checked);
  run.tree = checked;
}
