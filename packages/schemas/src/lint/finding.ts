export interface Finding {
  rule: Rule;
  /** An error makes a client refuse the tool or the server. A warning makes it work worse. */
  severity: "error" | "warning";
  /** Absent for a finding about the whole server. */
  tool?: string;
  /** Where in the tool's listing, such as `inputSchema.properties.tags`. */
  path?: string;
  message: string;
  /** The clients that it breaks, and how. */
  breaks: string;
  fix: string;
}

type Rule = keyof typeof RULES;

// What each client does is as its users and its source have reported it.
const RULES = {
  "invalid-schema": {
    severity: "error",
    breaks: "The SDK's clients refuse the whole list.",
    fix: 'Give every tool a name, and an inputSchema with "type": "object".',
  },
  "empty-schema": {
    severity: "warning",
    breaks:
      "In every client, the model sees no arguments. SDK 1.x lists a root union or a refined object so.",
    fix: 'List it with advertise(). If it has no arguments, say "additionalProperties": false.',
  },
  "root-union": {
    severity: "error",
    breaks: "The Claude and OpenAI APIs reject it, and VS Code deletes it.",
    fix: "List one object with an enum for the choice, as requestEnvelope() does.",
  },
  "nested-union": {
    severity: "warning",
    breaks:
      "Claude Desktop erases the field's type and sends a string. OpenAI's strict mode rejects oneOf.",
    fix: "List one type. Make a nullable field optional, and merge objects into one.",
  },
  ref: {
    severity: "error",
    breaks: "Gemini answers 400, and Claude Code sends the argument as a string.",
    fix: "Write the schema out in place.",
  },
  "gemini-keyword": {
    severity: "warning",
    breaks: "The Gemini API rejects it.",
    fix: "Use one type, inclusive bounds, and enums of strings that are not empty. Put const, a format or other values in words.",
  },
  "unportable-pattern": {
    severity: "error",
    breaks: "The OpenAI API rejects a pattern that its engine cannot compile.",
    fix: "Leave out lookarounds, backreferences, named groups, flags and \\p, or put the rule in words.",
  },
  "undeclared-required": {
    severity: "error",
    breaks: "The Gemini API rejects it.",
    fix: "Declare the field in properties, or take it out of required.",
  },
  "wrong-type": {
    severity: "error",
    breaks:
      "The Gemini API rejects properties on anything but an object, and items on anything but an array.",
    fix: "Give the type that the other keywords describe, or remove them.",
  },
  "untyped-field": {
    severity: "warning",
    breaks: "Home Assistant refuses the server, and older releases of Gemini CLI skip the tool.",
    fix: "Give it the type that its limits apply to.",
  },
  "invalid-keyword": {
    severity: "error",
    breaks: "The Claude and OpenAI APIs reject a schema that is not valid in draft 2020-12.",
    fix: "Give the keyword the value that draft 2020-12 defines, such as a list of names for required.",
  },
  "invalid-argument-name": {
    severity: "error",
    breaks: "The Claude API rejects every request while the tool is listed.",
    fix: "Use at most 64 letters, digits, _, . and -.",
  },
  "boolean-schema": {
    severity: "error",
    breaks: "Claude Code drops the whole list.",
    fix: "Give the field a schema object with a type.",
  },
  "array-without-items": {
    severity: "error",
    breaks: "OpenAI answers 400 to every prompt, and VS Code throws.",
    fix: 'Add "items".',
  },
  "draft-07-output": {
    severity: "error",
    breaks: "Claude Desktop refuses every call.",
    fix: 'Remove "$schema", or the outputSchema.',
  },
  "large-schema": {
    severity: "warning",
    breaks: "Codex drops its descriptions, and then its types.",
    fix: "List unions flat, shorten descriptions, or split the tool.",
  },
  "invalid-name": {
    severity: "error",
    breaks: "OpenAI and Claude take at most 64 letters, digits, _ and -, each name once.",
    fix: "Rename the tool.",
  },
  "long-name": {
    severity: "warning",
    breaks:
      "With the server's name in front, Cursor allows 60 characters, and Gemini CLI cuts at 63.",
    fix: "Keep the name to 48 characters.",
  },
  "long-description": {
    severity: "warning",
    breaks: "Claude Code cuts it at 2 KB.",
    fix: "Shorten it, and describe each argument in its own schema.",
  },
  "too-many-tools": {
    severity: "error",
    breaks: "VS Code takes 128 tools from all servers together.",
    fix: "Group related tools as actions of one, or serve fewer.",
  },
  "stdout-noise": {
    severity: "error",
    breaks: "The SDK's clients report a parse error, and lose a reply that shares the line.",
    fix: "Log to stderr.",
  },
} as const;

export function finding(rule: Rule, message: string, path?: string): Finding {
  const { severity, breaks, fix } = RULES[rule];
  return { rule, severity, ...(path && { path }), message, breaks, fix };
}
