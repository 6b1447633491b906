import { OUTPUT_PARAMS } from "@mcp-sluice/output";

const MAX_REPLY_LENGTH = 600;

// What differs from one run to the next.
const CHANGING = [
  [/20(?!26-03-01)\d\d-\d\d-\d\d(?=\D)/g, "2026-03-02"],
  [/(?<=2026-03-02T)[\d:.]+Z/g, "09:00:00.000Z"],
  [/(?<=2026-03-02 )\d\d:\d\d/g, "09:00"],
  [/(?<=duration_ms\W{1,2})\d+/g, "12"],
  [/\w{16}(?=\.db)/g, "3f9a61c07b3f9a61"],
  [/("duration":")[^"]+/g, "$11 minute"],
  [/\b[\da-f]{40}\b/g, "3f9a61c07b".repeat(4)],
  [/(?<=read_result \{"id":")\w+/g, "…"],
];

const cell = (text) => String(text).replaceAll("|", "\\|").replaceAll("<", "&lt;");

function parameterRows(schema, prefix = "") {
  return Object.entries(schema.properties ?? {}).flatMap(([key, field]) => {
    const isShared = prefix === "" && OUTPUT_PARAMS.includes(key);
    if (isShared) return [];
    if (key === "request") return parameterRows(field, "request.");
    const name = `\`${prefix}${key}\``;
    const type = field.enum?.map((value) => `\`${value}\``).join(", ") ?? field.type ?? "any";
    const fallback = field.default !== undefined && `Default \`${field.default}\`.`;
    const meaning = [field.description, fallback].filter(Boolean).join(" ");
    const row = `| ${schema.required?.includes(key) ? `**${name}**` : name} | ${cell(type)} | ${cell(meaning)} |`;
    return [
      row,
      ...parameterRows(field.items ?? field, `${prefix}${key}${field.items ? "[]" : ""}.`),
    ];
  });
}

export function exchange(call, reply) {
  const steady = CHANGING.reduce((text, [pattern, fixed]) => text.replace(pattern, fixed), reply);
  const shown = steady.length > MAX_REPLY_LENGTH ? `${steady.slice(0, MAX_REPLY_LENGTH)}…` : steady;
  return `\`\`\`text\n→ ${call}\n← ${shown.trimEnd()}\n\`\`\``;
}

export function toolSection({ name, description, inputSchema, annotations }, args, reply) {
  const rows = parameterRows(inputSchema);
  const effect = annotations.destructiveHint
    ? "Can destroy."
    : annotations.readOnlyHint
      ? "Reads."
      : "Writes.";
  return [
    `### ${name}`,
    `${description} *${effect}*`,
    rows.length > 0 && ["| Parameter | Type | Meaning |", "|---|---|---|", ...rows].join("\n"),
    exchange(JSON.stringify(args), reply),
  ]
    .filter(Boolean)
    .join("\n\n");
}
