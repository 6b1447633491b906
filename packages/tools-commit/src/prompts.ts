import { PLANS_FOLDER } from "@mcp-sluice/internal/project";
import { z } from "zod";

/** The three arguments of an SDK server's `registerPrompt`. */
export interface CommitPrompt {
  name: string;
  config: { description: string; argsSchema: Record<string, z.ZodOptional<z.ZodString>> };
  get: (args: Record<string, string | undefined>) => {
    messages: { role: "user"; content: { type: "text"; text: string } }[];
  };
}

const COMMIT = `Commit the current work through the commit gate.

1. Call get_failure_status. If the project is halted, tell the user why, and stop.
2. Read \`git status\` and the diff. Stage the files that belong to this change, and no others.
3. Call run_commit_procedure with a message that says what changed and why. It fixes, formats, \
checks and tests what is staged, then commits. Give note, add_entry or complete_entry only if the \
project keeps a memory bank.
4. Act on the answer:
   - CHECK_FAILED: the code has a fault. Mend it, stage the change, and call again. Never weaken a check or its settings.
   - APPROVAL_REQUIRED: submit what is staged for review, and call again once it is approved.
   - TOOL_FAILURE or WORKFLOW_HALTED: a tool is broken. Stop. Do not retry, run the check some \
other way, or commit with git. Give the user the FIX-ASAP notice and the plan's path. Only a \
person lifts a halt.
5. Report the commit's id, with any warnings first. A skipped step has not passed. Do not push.`;

const CREATE_PLAN = `Write a plan, and put it on the roadmap.

1. If the plan is about a broken tool, call get_failure_status. An incident that halted the \
project has a plan already: add your findings to it, and write no second one.
2. Otherwise read the code concerned, and write ${PLANS_FOLDER}/<short-name>.md. Start with a \
title and the line "**Status**: PLANNING". Then give the sections Goal, Context, Requirements, \
Steps and Success criteria. Make each step small enough for one commit, and each criterion \
something that can be checked. Write dates as YYYY-MM-DD.
3. Call manage_file with the action add_entry, and one line that links to the plan. For work that \
blocks all else, use the section "Blockers (ASAP Priority)". Never retype the roadmap.
4. Tell the user the plan's path and its open questions. Do not start on the work.`;

/** The prompts `commit` and `create-plan`, which call the tools of `commitTools`. */
export function commitPrompts(): CommitPrompt[] {
  return [
    prompt("commit", "Check what is staged and commit it, stopping if a tool is broken.", COMMIT, [
      "message",
      "What the commit message should say",
    ]),
    prompt("create-plan", "Write a plan, and add it to the roadmap.", CREATE_PLAN, [
      "topic",
      "What the plan is for",
    ]),
  ];
}

function prompt(
  name: string,
  description: string,
  steps: string,
  [argument, meaning]: [string, string],
): CommitPrompt {
  return {
    name,
    config: { description, argsSchema: { [argument]: z.string().optional().describe(meaning) } },
    get({ [argument]: value }) {
      const text = value ? `${steps}\n\n${meaning}:\n${value}` : steps;
      return { messages: [{ role: "user", content: { type: "text", text } }] };
    },
  };
}
