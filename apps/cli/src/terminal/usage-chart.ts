import { addCounts, type Counts, noCounts, type ServerUsage } from "@mcp-sluice/clients/usage";
import { align, barOf, shorten } from "./bars.js";
import { grouped } from "./print.js";

const BAR_WIDTH = 40;
const SIZES = [
  ["cameIn", "came in"],
  ["clientWouldShow", "client alone"],
  ["shown", "shown"],
  ["readBack", "read back"],
] as const;

/** A table by server and tool, and then bars for the totals. */
export function drawUsage(servers: ServerUsage[]): string {
  const cells = (counts: Counts): string[] =>
    [counts.calls, counts.cut, ...SIZES.map(([key]) => counts[key])].map(grouped);
  const all = noCounts();
  const rows = servers.flatMap(({ server, tools, listingGrewBy }) => {
    const total = noCounts();
    for (const tool of tools) addCounts(total, tool);
    addCounts(all, total);
    const growth = `${listingGrewBy > 0 ? "+" : ""}${grouped(listingGrewBy)}`;
    return [
      [shorten(server), ...cells(total), growth],
      ...tools.map((tool) => [`  ${shorten(tool.tool)}`, ...cells(tool)]),
    ];
  });
  const table = align([["", "calls", "cut", ...SIZES.map(([, name]) => name), "listing"], ...rows]);
  if (all.calls === 0) return table.join("\n");

  const largest = Math.max(...SIZES.map(([key]) => all[key]));
  const starts = align(SIZES.map(([key, name]) => [name, grouped(all[key])]));
  const bars = SIZES.map(([key], row) =>
    `${starts[row]} ${barOf(all[key], largest, BAR_WIDTH)}`.trimEnd(),
  );
  return [...table, "", ...bars].join("\n");
}
