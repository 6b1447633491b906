import { errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import { logError } from "@mcp-sluice/internal/process";
import { showCommand } from "./advice.js";
import { classify, isMeantForCaller } from "./classify.js";
import type { Call, FailureHandler, FailureOptions, Incident } from "./handler-types.js";
import { labelOf, namesOf, newIncident } from "./incident.js";
import { haltedError } from "./notice.js";
import { resolveIncidents } from "./resolve.js";
import { describeHalt, findHalts } from "./state/halts.js";
import { listIncidents } from "./state/incidents.js";
import { locate } from "./state/locations.js";
import { claimDeadCalls, whileMarked } from "./state/running.js";
import { logViolation } from "./state/violations.js";
import { addBlocker, count, escalate, halt, notify, type Project, writePlan } from "./steps.js";
import { ToolFailure } from "./tool-failure.js";
import { wrapClient, wrapHandler } from "./wrap.js";

/**
 * The failure protocol for one project. Nothing is written until a tool fails or a step starts.
 *
 * @example
 * ```ts
 * import { createFailureHandler } from "@mcp-sluice/failure";
 *
 * const failures = createFailureHandler({ onFailure: "halt" });
 * const call = { tool: "get_status", readOnly: true };
 * const response = await failures.run(call, () => fetch("http://127.0.0.1:8080/status"));
 * ```
 */
export function createFailureHandler(options: FailureOptions = {}): FailureHandler {
  const { onFailure = "report", incidents: keepsIncidents = true } = options;
  if (onFailure !== "report" && onFailure !== "halt") {
    throw new TypeError(`onFailure must be "report" or "halt", not "${String(onFailure)}".`);
  }
  if (onFailure === "halt" && !keepsIncidents) {
    throw new TypeError('onFailure "halt" needs incidents, since a halt is one.');
  }
  const locations = locate(options);
  const project: Project = {
    locations,
    notify: options.notify,
    unsaved: new Map(),
    halting: new Set(),
  };
  const { root } = locations;

  /** Halts for each step whose process died, whatever this handler's own mode. */
  async function noticeDeaths(): Promise<ToolError | undefined> {
    let error: ToolError | undefined;
    for (const call of await claimDeadCalls(locations)) {
      const death = new ToolFailure("crash", "The step started and never ended: its process died.");
      error = await escalate(
        { ...newIncident(death, "crash", call, root), stack: undefined },
        death,
        project,
      );
    }
    return error;
  }

  // One look at a time, so that calls pass the check in the order in which they came.
  let lastLook: Promise<unknown> = Promise.resolve();
  function noticeDeathsInTurn(): Promise<ToolError | undefined> {
    const look = lastLook.then(noticeDeaths);
    lastLook = look.catch(() => {});
    return look;
  }

  async function check(call: Call): Promise<void> {
    if (!keepsIncidents) return;
    if (project.halting.size > 0) await Promise.all(project.halting);
    const death = onFailure === "halt" ? await noticeDeathsInTurn() : undefined;
    if (death && !call.readOnly) throw death;
    const halts = findHalts(locations);
    if (halts.length === 0 && project.unsaved.size === 0) return;

    const saved = await Promise.all(halts.map((found) => describeHalt(found, root)));
    const incidents = [...saved, ...project.unsaved.values()];
    const { tool } = namesOf(call);
    if (call.readOnly && !incidents.some((incident) => incident.tool === tool)) return;
    await logViolation(halts, "tool call", labelOf(call));
    throw haltedError(incidents);
  }

  async function handle(thrown: unknown, call: Call): Promise<ToolError> {
    const known = mapped(thrown, call);
    const { kind, error } = classify(known, call);
    const hides = options.hideInternalErrors ?? call.remote;
    // The message of a library's 404 or of a missing file names hosts and paths.
    if (kind === "expected" && hides && !isMeantForCaller(known)) {
      const { code, message: _hidden, ...advice } = error.toJSON();
      return new ToolError(code, "The tool could not do this.", { ...advice, cause: thrown });
    }
    if (kind === "expected") return error;
    await tell(thrown, call);
    const restated = (told: ToolError, more: string): ToolError =>
      new ToolError(told.code, hides ? `The tool failed (${kind}).` : told.message, {
        suggestion: `${told.suggestion} ${more}`.trim(),
        retryable: told.retryable,
        cause: thrown,
      });
    if (!keepsIncidents) return restated(error, "");

    const failure = newIncident(thrown, kind, call, root);
    if (onFailure === "halt") return restated(await escalate(failure, thrown, project), "");
    const record = await count(failure, project).then(
      ({ id }) => {
        // A client chooses the folder that a server starts in, so its author cannot guess the project.
        if (hides) logError(`for the details, run: ${showCommand({ id, root })}`);
        return `Recorded as incident ${id}.`;
      },
      // The reason names a folder of this machine, which is for the log and not for the caller.
      (problem: unknown) => {
        logError(`an incident could not be recorded: ${errorMessage(problem)}`);
        return "It could not be recorded.";
      },
    );
    return restated(error, record);
  }

  function mapped(thrown: unknown, call: Call): unknown {
    try {
      return thrown instanceof ToolError ? thrown : (options.mapError?.(thrown, call) ?? thrown);
    } catch {
      // A mapper that did not expect this value must not hide it.
      return thrown;
    }
  }

  async function tell(thrown: unknown, call: Call): Promise<void> {
    try {
      await options.onError?.(thrown, call);
    } catch (problem) {
      logError(`onError failed: ${errorMessage(problem)}`);
    }
  }

  async function run<Result>(
    call: Call,
    work: () => Result | PromiseLike<Result>,
  ): Promise<Result> {
    await check(call);
    try {
      return await (onFailure === "halt" ? whileMarked(call, locations, work) : work());
    } catch (thrown) {
      throw await handle(thrown, call);
    }
  }

  async function allIncidents(): Promise<Incident[]> {
    await noticeDeaths();
    const saved = (await listIncidents(locations)).filter(({ id }) => !project.unsaved.has(id));
    return [...project.unsaved.values(), ...saved];
  }

  return {
    run,
    check,
    handle,
    wrap: (handler, call) => wrapHandler(run, handler, call),
    wrapClient: (client, clientOptions = {}) => wrapClient(run, client, clientOptions),
    detect: classify,
    async record(thrown, call) {
      const { kind } = classify(thrown, call);
      return kind === "expected"
        ? undefined
        : count(newIncident(thrown, kind, call, root), project);
    },
    writePlan: (incident) => writePlan(incident, project),
    addBlocker: (incident) => addBlocker(incident, project),
    notify: (incident) => notify(incident, project),
    halt: (incident) => halt(incident, project),
    async status({ includeResolved = false } = {}) {
      const incidents = (await allIncidents()).filter(
        ({ status }) => includeResolved || status !== "resolved",
      );
      return { halted: incidents.some(({ status }) => status === "halted"), incidents };
    },
    resolve: async (which) => resolveIncidents(await allIncidents(), which, project),
  };
}
