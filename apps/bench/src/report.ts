import { cpus } from "node:os";
import type { Benchmark, Figure } from "./benchmark.js";

/** A benchmark's part of docs/performance.md. */
export function sectionOf({ name, title, method }: Benchmark, figures: Figure[]): string {
  const machine = `${cpus().length} cores of ${cpus()[0]?.model.trim()}, ${process.platform}, Node ${process.versions.node}`;
  return [
    `## ${title}`,
    "",
    "| Work | Sluice | Peer | Ratio |",
    "|---|---|---|---|",
    ...figures.map(rowOf),
    "",
    method,
    "",
    `\`npm run bench -- ${name}\`, on ${machine}.`,
  ].join("\n");
}

function rowOf({ work, unit, ours, peer }: Figure): string {
  const amount = (value: number): string => `${rounded(value)} ${unit}`.trim();
  const cells = [
    work,
    amount(ours),
    peer ? `${peer.name}: ${amount(peer.value)}` : "",
    peer ? rounded(ours / peer.value) : "",
  ];
  return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
}

function rounded(value: number): string {
  const digits = value >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return value.toLocaleString("en-US", digits);
}
