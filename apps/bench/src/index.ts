// Runs the benchmarks named on the command line, or all, and rewrites their parts of the docs.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { errorMessage } from "@mcp-sluice/internal/errors";
import type { Benchmark } from "./benchmark.js";
import { commit } from "./benchmarks/commit.js";
import { filterCommand } from "./benchmarks/filter-command.js";
import { firstAnswers } from "./benchmarks/first-answers.js";
import { growth } from "./benchmarks/growth.js";
import { history } from "./benchmarks/history.js";
import { hook } from "./benchmarks/hook.js";
import { overhead } from "./benchmarks/overhead.js";
import { proxy } from "./benchmarks/proxy.js";
import { realResults } from "./benchmarks/real-results.js";
import { review } from "./benchmarks/review.js";
import { search } from "./benchmarks/search.js";
import { soak } from "./benchmarks/soak.js";
import { chartOf } from "./chart.js";
import { sectionOf } from "./report.js";

const BENCHMARKS: Benchmark[] = [
  realResults,
  firstAnswers,
  growth,
  overhead,
  proxy,
  hook,
  filterCommand,
  history,
  search,
  review,
  commit,
  soak,
];
const PAGE = new URL("../../../docs/performance.md", import.meta.url);

const names = process.argv.slice(2);
const known = BENCHMARKS.map(({ name }) => name);
const unknown = names.find((name) => !known.includes(name));
if (unknown) {
  process.stderr.write(`There is no benchmark "${unknown}". Use: ${known.join(", ")}.\n`);
  process.exit(2);
}

let failed = false;
for (const benchmark of BENCHMARKS) {
  if (names.length > 0 && !names.includes(benchmark.name)) continue;
  const scratch = mkdtempSync(join(tmpdir(), "sluice-bench-"));
  try {
    const section = sectionOf(benchmark, await benchmark.run(scratch));
    process.stdout.write(`${section}\n\n`);
    replaceSection(benchmark, section);
  } catch (error) {
    // One missing peer or data set should not cost the other sections.
    process.stderr.write(`${benchmark.name} failed: ${errorMessage(error)}\n\n`);
    failed = true;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
// A benchmark that failed may have left a server, which ends with its pipe.
process.exit(Number(failed));

/** The page also has sections that no benchmark writes, and those stay as they are. */
function replaceSection({ title }: Benchmark, section: string): void {
  const isOf = (text: string, name: string): boolean => text.startsWith(`## ${name}\n`);
  const sections = readFileSync(PAGE, "utf8")
    .trim()
    .split(/\n+(?=## )/)
    .map((text) => (isOf(text, title) ? section : text));
  if (!sections.includes(section)) sections.push(section);
  writeFileSync(PAGE, `${sections.join("\n\n")}\n`);
  const charted = BENCHMARKS.filter((benchmark) => benchmark.charted !== false);
  const drawn = sections.filter((text) => charted.some((each) => isOf(text, each.title)));
  writeFileSync(new URL("performance.svg", PAGE), chartOf(drawn));
}
