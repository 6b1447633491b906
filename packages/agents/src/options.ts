import type { OutputControlOptions } from "@mcp-sluice/output";

export interface WrapToolsOptions<ReadName extends string = string>
  extends Omit<OutputControlOptions, "singleBlock"> {
  /**
   * The conversation that may read the cut results, such as a chat's id. With neither this nor a
   * `store`, a later run can read them only with the tools that this call of `wrapTools` returns.
   */
  owner?: string;
  /** The name of the added tool. Default: `read_result`. */
  readToolName?: ReadName;
}
