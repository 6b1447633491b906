// The steps that ask a tool for a verdict on what is staged.
import { gapsIn } from "../checks/gaps.js";
import { type CheckName, isFixer, LEFT_TO_HOOKS, MARKDOWN_LABEL } from "../checks/settings.js";
import { expectTree, indexChanged } from "../git/status.js";
import {
  checksOutcome,
  findingsOutcome,
  MARKDOWN_IS_OFF,
  MARKDOWN_STEP,
  STEP_NAMES,
} from "./outcomes.js";
import { checksReply, findingsReply } from "./replies.js";
import type { Outcome, Run, Step } from "./step.js";
import type { Validation } from "./tools.js";

// A Python project may have two type checkers.
const COMMANDS_FOR_A_PROJECT = 2;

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
  const { detect, listed, timeoutMs } = run.config.checks[check];
  const projects = detect ? Math.max(1, run.projects) : 0;
  const detectedMs = timeoutMs * COMMANDS_FOR_A_PROJECT * projects;
  return {
    name: STEP_NAMES[check],
    tool: "execute_pre_commit_checks",
    args: { checks: [check], staged: true },
    extraMs: listed.reduce((sum, own) => sum + (own.timeoutMs ?? timeoutMs), detectedMs),
    async work(signal) {
      const reply = checksReply(await run.tools.check(check, signal), check);
      await followTree(run, reply.tree, isFixer(check));
      if (reply.status === "passed") run.checked.add("commands");
      const warnings = reply.status === "passed" ? gapsIn(reply.checks) : reply.warnings;
      for (const warning of warnings) run.warnings.add(warning);
      return checksOutcome(reply);
    },
  };
}

export function markdownStep(run: Run): Step {
  const { markdownLint, leftToHooks } = run.config;
  return {
    name: MARKDOWN_STEP,
    tool: "fix_markdown_lint",
    args: { scope: "staged" },
    skip: markdownLint ? leftToHooks.includes(MARKDOWN_LABEL) && LEFT_TO_HOOKS : MARKDOWN_IS_OFF,
    work: async (signal) => judge(run, await run.tools.lintMarkdown(signal), true),
  };
}

export function validateStep(run: Run, name: string, action: Validation): Step {
  return {
    name,
    tool: "validate",
    action,
    args: { staged: true },
    work: async (signal) => judge(run, await run.tools.validate(action, signal), false),
  };
}

async function judge(run: Run, data: unknown, fixes: boolean): Promise<Outcome> {
  const reply = findingsReply(data);
  await followTree(run, reply.tree, fixes);
  if (reply.files_checked) run.checked.add("markdown");
  return findingsOutcome(reply);
}

/** A verdict counts only for the content that will be committed. */
async function followTree(run: Run, checked: string | undefined, fixes: boolean): Promise<void> {
  if (checked === undefined) return;
  if (!fixes && checked !== run.tree) throw indexChanged();
  await expectTree(run.repository, checked);
  run.tree = checked;
}
