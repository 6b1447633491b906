/** What happens to one server, or to a client's shell. */
export interface Step {
  name: string;
  project?: string;
  /** `update` points a wrapped server at this copy of Sluice. */
  action: "wrap" | "update" | "unwrap" | "leave";
  before?: string[];
  after?: string[];
  /** Why it is left alone, or what else changes. */
  detail?: string;
}

/** A file's new text, and what that does. */
export interface Change {
  text: string;
  steps: Step[];
}
