import type { HostOptions } from "../contract/options.js";
import type { OutputParam } from "../contract/params.js";

export interface OutputControlOptions
  extends Pick<
    HostOptions,
    | "maxBytes"
    | "maxTokens"
    | "countTokens"
    | "ceilingBytes"
    | "format"
    | "maxMessageLength"
    | "store"
    | "owner"
    | "readToolName"
    | "singleBlock"
  > {
  /** The parameters to list on each tool. All are accepted, listed or not. */
  listParams?: readonly OutputParam[] | "all";
  /** Tools to leave wholly alone, by name. `*` matches any text. */
  pass?: readonly string[];
}
