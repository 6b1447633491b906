/** Whatever can run real jq under the limits on time, memory and output. */
export type JqEngine = (request: JqRequest, signal?: AbortSignal) => Promise<JqOutcome>;

export interface JqRequest {
  filter: string;
  /** JSON text. When empty, the filter is only compiled. */
  input: string;
}

export type JqOutcome =
  /** One line of JSON for each output. */
  | { type: "outputs"; lines: string }
  | { type: "syntax" | "runtime"; message: string }
  | { type: "limit"; limit: "time" | "memory" | "output" | "stack" };

export interface JqReply {
  outcome: JqOutcome;
  /** WebAssembly memory never shrinks, so a process that has grown should be replaced. */
  spent: boolean;
}
