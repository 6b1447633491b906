/** Who said a message, or in what form. */
export const ROLES = [
  "user",
  "assistant",
  "plan",
  "answer",
  "command",
  "shell",
  "subagent",
] as const;

export type Role = (typeof ROLES)[number];
