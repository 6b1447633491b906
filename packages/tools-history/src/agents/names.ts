export const AGENT_NAMES = ["claude-code", "codex", "gemini-cli"] as const;

export type AgentName = (typeof AGENT_NAMES)[number];

/** Each agent's own folder. */
export interface Homes {
  configDir: string;
  codexHome: string;
  geminiHome: string;
}
