// The agents whose hooks can enforce a halt: where each keeps them, and how each is answered.
import type { Fields } from "@mcp-sluice/internal/json";
import { shellLine } from "@mcp-sluice/internal/project";

export type AgentName = "claude" | "codex" | "gemini";

/** What an event tells of, whatever the agent calls it. */
export type Moment = "before tool" | "after tools" | "tool failed" | "prompt";

export interface Agent {
  label: string;
  /** What a person calls it in a flag, as in `sluice config`. */
  client: string;
  /** The settings that hold its hooks, in the project. */
  file: string;
  /** Each event with the tools that it needs to hear of. */
  events: Record<string, { moment: Moment; matcher?: string }>;
  /** A hook's entry for a program and its arguments. */
  entry(words: string[]): Fields;
  denial(reason: string): Fields;
  /** Whether `continue: false` ends its turn. */
  canStop: boolean;
}

// On Windows, Codex and Gemini CLI give a hook to PowerShell, where a quoted program needs `&`.
const asShellLine = (words: string[]): Fields => ({
  command:
    process.platform === "win32" ? `& ${words.map(powerShellWord).join(" ")}` : shellLine(words),
});

const powerShellWord = (word: string): string =>
  /^\w+$/.test(word) ? word : `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`;

const permissionDenial = (permissionDecisionReason: string): Fields => ({
  hookSpecificOutput: {
    hookEventName: "PreToolUse",
    permissionDecision: "deny",
    permissionDecisionReason,
  },
});

export const AGENTS: Record<AgentName, Agent> = {
  claude: {
    label: "Claude Code",
    client: "claude-code",
    file: ".claude/settings.local.json",
    events: {
      PreToolUse: { moment: "before tool", matcher: "*" },
      PostToolUseFailure: { moment: "tool failed", matcher: "mcp__.*" },
      PostToolBatch: { moment: "after tools" },
      UserPromptSubmit: { moment: "prompt" },
    },
    // This form runs with no shell, so it needs no quoting on any platform.
    entry: ([command, ...args]) => ({ command, args }),
    denial: permissionDenial,
    canStop: true,
  },
  codex: {
    label: "Codex",
    client: "codex",
    file: ".codex/hooks.json",
    events: { PreToolUse: { moment: "before tool" }, UserPromptSubmit: { moment: "prompt" } },
    entry: asShellLine,
    denial: permissionDenial,
    // Codex takes `continue: false` for a failed hook, and then runs the call.
    canStop: false,
  },
  gemini: {
    label: "Gemini CLI",
    client: "gemini-cli",
    file: ".gemini/settings.json",
    events: {
      BeforeTool: { moment: "before tool" },
      AfterTool: { moment: "after tools" },
      BeforeAgent: { moment: "prompt" },
    },
    entry: asShellLine,
    denial: (reason) => ({ decision: "deny", reason }),
    canStop: true,
  },
};

export const AGENT_NAMES: readonly AgentName[] = ["claude", "codex", "gemini"];
