import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import type { RunContext } from "@mcp-sluice/kit";
import type { Config } from "../config.js";
import { nameSome } from "../files.js";
import { openRepository, type Repository } from "../git/git.js";
import { fixStaged, readStaged, readTree } from "../git/staged.js";
import { commitOf } from "../git/status.js";
import { workingTree } from "../git/working-tree.js";
import { withHeartbeat } from "../heartbeat.js";
import { gapsIn } from "./gaps.js";
import { recordPass } from "./passes.js";
import { planCheck } from "./plan.js";
import { type ProjectView, type StagedProject, workingView } from "./project-view.js";
import { type CheckResult, type Job, runJob } from "./run-check.js";
import { CHECKS, type CheckName, isFixer } from "./settings.js";

// Checks also wait for the disk and for each other's locks, so even two cores can take four.
const MAX_AT_ONCE = Math.max(4, availableParallelism());

export interface ChecksReport {
  status: CheckResult["status"];
  /** The id of the staged content that was checked. */
  tree?: string;
  warnings: string[];
  checks: CheckResult[];
}

type StepReport = Omit<ChecksReport, "status">;
type Runner = (folder: string) => Promise<CheckResult[]>;

/** Checks what is staged if that is given, and otherwise the working tree. */
export async function runChecks(
  config: Config,
  { checks = [...CHECKS], staged }: { checks?: CheckName[]; staged?: StagedProject },
  { signal, progress }: Pick<RunContext, "signal" | "progress">,
): Promise<ChecksReport> {
  const wanted = CHECKS.filter((check) => checks.includes(check));
  const reports: StepReport[] = [];
  for (const [index, check] of wanted.entries()) {
    const work = async (): Promise<StepReport> =>
      staged
        ? runStep(check, config, await staged.view(), signal, (run, builds) =>
            onStaged(check, staged.repository, run, builds),
          )
        : runStep(check, config, workingView(config.root), signal, (run) =>
            inPlace(config.root, run),
          );
    reports.push(await withHeartbeat(progress, index, wanted.length, check, work));
  }
  const report = combine(reports);
  if (staged && report.tree && report.status === "passed" && wanted.length === CHECKS.length) {
    const checked = { tree: report.tree, head: await commitOf(staged.repository, "HEAD") };
    await recordPass(staged.repository, config, checked, gapsIn(report.checks));
  }
  return report;
}

/** Checks the working tree and changes none of its files: what a fixer would change is a failure. */
export async function verifyWorkingTree(
  check: CheckName,
  config: Config,
  signal: AbortSignal,
): Promise<ChecksReport> {
  const place = (run: Runner, builds: boolean): Promise<StepReport> =>
    isFixer(check) || builds ? onTrial(check, config.root, run) : inPlace(config.root, run);
  return combine([await runStep(check, config, workingView(config.root), signal, place)]);
}

async function runStep(
  check: CheckName,
  config: Config,
  view: ProjectView,
  signal: AbortSignal,
  place: (run: Runner, builds: boolean) => Promise<StepReport>,
): Promise<StepReport> {
  const { root } = config;
  const { jobs, notRun, warnings } = await planCheck(check, config, view);
  if (jobs.length === 0) return { checks: notRun, warnings };
  // Two fixers or builds might write one file.
  const builds = jobs.some((job) => job.check.builds);
  const atOnce = isFixer(check) || builds ? 1 : MAX_AT_ONCE;
  const ran = await place((folder) => runJobs(jobs, atOnce, { root, folder, signal }), builds);
  return { ...ran, checks: [...ran.checks, ...notRun], warnings: [...warnings, ...ran.warnings] };
}

async function inPlace(root: string, run: Runner): Promise<StepReport> {
  return { checks: await run(root), warnings: [] };
}

async function onStaged(
  check: CheckName,
  repository: Repository,
  run: Runner,
  builds: boolean,
): Promise<StepReport> {
  const { result, tree, changed, warnings } = isFixer(check)
    ? await fixStaged(repository, run, (ran) => statusOf(ran) === "passed")
    : await readStaged(repository, run, { inCopy: builds });
  if (changed.length === 0) return { tree, checks: result, warnings };
  if (isFixer(check)) {
    return {
      tree,
      checks: result,
      warnings: [`${check} changed ${nameSome(changed)}.`, ...warnings],
    };
  }
  const hint =
    `${nameSome(changed)} changed while ${check} ran, so it did not check what is staged. ` +
    "Run it again; a command that rewrites files belongs in fix_errors or format.";
  return { tree, checks: [...result, { check, status: "failed", hint }], warnings };
}

async function onTrial(check: CheckName, root: string, run: Runner): Promise<StepReport> {
  const repository = await openRepository(root);
  const { result, changed } = await readTree(repository, await workingTree(repository), run);
  if (changed.length === 0) return { checks: result, warnings: [] };
  const hint =
    `${check} would change ${nameSome(changed)}. ` +
    `To apply it: sluice call execute_pre_commit_checks 'checks=["${check}"]'`;
  return { checks: [...result, { check, status: "failed", hint }], warnings: [] };
}

/** A broken command stops the others. All have ended by the time that this rejects. */
async function runJobs(
  jobs: Job[],
  atOnce: number,
  place: { root: string; folder: string; signal: AbortSignal },
): Promise<CheckResult[]> {
  const broken = new AbortController();
  const signal = AbortSignal.any([place.signal, broken.signal]);
  // Each running command listens, and Node warns of more than ten listeners.
  setMaxListeners(0, signal);
  const results: CheckResult[] = [];
  const queue = jobs.entries();
  async function takeTurns(): Promise<void> {
    for (const [index, job] of queue) results[index] = await runJob(job, { ...place, signal });
  }
  const workers = Array.from({ length: atOnce }, () =>
    takeTurns().catch((error: unknown) => broken.abort(error)),
  );
  await Promise.all(workers);
  broken.signal.throwIfAborted();
  return results;
}

function combine(reports: StepReport[]): ChecksReport {
  const checks = reports.flatMap((report) => report.checks);
  return {
    status: statusOf(checks),
    tree: reports.findLast((report) => report.tree)?.tree,
    warnings: [...gapsIn(checks), ...reports.flatMap((report) => report.warnings)],
    checks,
  };
}

function statusOf(results: CheckResult[]): CheckResult["status"] {
  if (results.some(({ status }) => status === "failed")) return "failed";
  return results.some(({ status }) => status === "passed") ? "passed" : "skipped";
}
