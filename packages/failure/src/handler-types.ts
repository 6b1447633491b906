import type { ErrorResult, ToolError } from "@mcp-sluice/internal/errors";
import type { Classification } from "./classify.js";
import type { FailureKind } from "./kinds.js";

export interface FailureOptions {
  /** The project. Default: `CLAUDE_PROJECT_DIR`, then the working directory. */
  root?: string;
  /** `report`, the default, records an incident and carries on. `halt` stops the project. */
  onFailure?: "report" | "halt";
  /** Where incidents are kept. Default: `SLUICE_HOME`, then the platform's data folder. */
  stateDir?: string;
  /** Gets the FIX-ASAP notice of each halt. By default it goes to stderr. */
  notify?: (notice: string, incident: Incident) => void | Promise<void>;
  /** Turns a thrown value into an ordinary error. Undefined leaves it to be classified. */
  mapError?: (thrown: unknown, call: Call) => ToolError | undefined;
  /** Gets each failure as it was thrown. The kit's default logs its stack to stderr. */
  onError?: (thrown: unknown, call: Call) => unknown;
  /** Keeps the message of a failure from the caller, who is told only its kind. Default: for a remote call. */
  hideInternalErrors?: boolean;
  /** With false, nothing is recorded and no halt is looked for, as where there is no disk. */
  incidents?: boolean;
}

/** The call in which something may fail. Tool, action, step and kind make a fingerprint. */
export interface Call {
  tool: string;
  action?: string;
  /** The step of a workflow, such as "2 type check". */
  step?: string;
  /** The call changes nothing, so a halt lets it through. Default: false. */
  readOnly?: boolean;
  /** The call came over a network, so its caller is not the person who runs the server. */
  remote?: boolean;
  /** For the incident and its plan. Secrets are masked. */
  args?: unknown;
  signal?: AbortSignal;
}

/** An attempt to carry on during a halt. */
export interface Violation {
  at: string;
  source: string;
  attempt: string;
}

/** All failures with one fingerprint, since it was last resolved. */
export interface Incident {
  id: string;
  tool: string;
  action?: string;
  step?: string;
  kind: FailureKind;
  count: number;
  firstSeen: string;
  lastSeen: string;
  /** Of the latest failure, masked and bounded. */
  message: string;
  stack?: string;
  args?: string;
  /** The script of the process in which it first happened. */
  program?: string;
  /** The folder of the project in which it first happened. */
  root: string;
  status: "reported" | "halted" | "resolved";
  resolvedAt?: string;
  /** The plan and the roadmap that were written, relative to `root`. */
  plan?: string;
  roadmap?: string;
  violations: Violation[];
}

export interface FailureStatus {
  halted: boolean;
  /** Those that halt come first, then the newest. */
  incidents: Incident[];
}

export interface CallingClient {
  callTool(
    params: { name: string; arguments?: Record<string, unknown> },
    ...rest: never[]
  ): Promise<unknown>;
  onerror?(error: Error): void;
}

export interface ClientOptions {
  step?: string;
  /** Which tools only read. By default none does. */
  isReadOnly?: (tool: string) => boolean;
  /** Throws if a successful reply is not what the tool should give. */
  validate?: (result: unknown, tool: string) => void;
}

export interface FailureHandler {
  /**
   * Runs `work` under the protocol. While the project is halted, it rejects with `WORKFLOW_HALTED`.
   * Whatever `work` throws comes out as a `ToolError`, after `handle`. In halt mode, work that
   * never ends because its process died is a failure at the next run.
   */
  run<Result>(call: Call, work: () => Result | PromiseLike<Result>): Promise<Result>;
  /** The same for a `registerTool` handler. Errors become results. */
  wrap<Args extends unknown[], Result>(
    handler: (...args: Args) => Result | PromiseLike<Result>,
    call: Omit<Call, "args" | "signal">,
  ): (...args: Args) => Promise<Result | ErrorResult>;
  /** The same for a client's `callTool`. An `isError` result is returned as it is. */
  wrapClient<Client extends CallingClient>(
    client: Client,
    options?: ClientOptions,
  ): Client["callTool"];

  /** Rejects with `WORKFLOW_HALTED`, and logs a violation, if a halt forbids this call. */
  check(call: Call): Promise<void>;
  /** All the steps below, as the mode asks. Resolves to the error to report, and never rejects. */
  handle(thrown: unknown, call: Call): Promise<ToolError>;

  detect(thrown: unknown, call: Call): Classification;
  /** Counts a failure. Resolves to undefined for an expected error. */
  record(thrown: unknown, call: Call): Promise<Incident | undefined>;
  /** Writes the plan, once for each incident, and resolves to the incident with its `plan`. */
  writePlan(incident: Incident): Promise<Incident>;
  /** Adds the roadmap's line, once for each incident, and resolves to it with its `roadmap`. */
  addBlocker(incident: Incident): Promise<Incident>;
  /** Sends the FIX-ASAP notice, and resolves to it. */
  notify(incident: Incident): Promise<string>;
  halt(incident: Incident): Promise<Incident>;

  status(options?: { includeResolved?: boolean }): Promise<FailureStatus>;
  /** Lifts an incident's halt and completes its blocker. For people: never offer it as a tool. */
  resolve(id: string | { all: true }): Promise<{ resolved: Incident[]; warnings: string[] }>;
}
