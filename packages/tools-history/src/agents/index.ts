import type { Agent } from "./agent.js";
import { claudeCode } from "./claude-code/index.js";
import { codex } from "./codex/index.js";
import { geminiCli } from "./gemini-cli/index.js";
import type { Homes } from "./names.js";

export function createAgents({ configDir, codexHome, geminiHome }: Homes): Agent[] {
  return [claudeCode(configDir), codex(codexHome), geminiCli(geminiHome)];
}
