import type { ToolError } from "@mcp-sluice/internal/errors";
import type { Value } from "../../core/content.js";

/** The data in a text, or why there is none if the text was meant to hold some. */
export type Reading = Partial<Omit<Value, "kind">> & { problem?: ToolError };
