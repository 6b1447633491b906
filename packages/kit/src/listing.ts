import { BOUNDED_META } from "@mcp-sluice/internal/mcp";
import { describeOutputParams, type OutputOptions, readResultTool } from "@mcp-sluice/output";
import { READ_TOOL_META } from "@mcp-sluice/output/private";
import { advertise, responseEnvelope, type SchemaStyle, toJsonSchema } from "@mcp-sluice/schemas";
import { z } from "zod";
import type { HostConfig } from "./host.js";
import { originalOf } from "./input.js";
import type { Effect, Tool } from "./tool.js";
import { outputListing } from "./typed-output.js";

const ANNOTATIONS: Record<Effect, HostConfig["annotations"]> = {
  read: { readOnlyHint: true },
  write: { readOnlyHint: false, destructiveHint: false },
  destroy: { readOnlyHint: false, destructiveHint: true },
};

/** A tool's entry in tools/list: its own arguments, then the output parameters. */
export function describeTool(tool: Tool, style: SchemaStyle, output: OutputOptions): HostConfig {
  const own = toJsonSchema(originalOf(tool.input), { style });
  const maxMessageLength = tool.maxMessageLength;
  const response = output.structured ? describeResponse(style) : undefined;
  const taken = Object.keys(own.properties ?? {});
  const added = Object.entries(
    describeOutputParams(tool.output ? [] : tool.listParams, { ...output, maxMessageLength }),
  ).filter(([name]) => !taken.includes(name));
  return {
    title: tool.title,
    icons: tool.icons,
    description: tool.description,
    inputSchema: advertise({
      ...own,
      properties: { ...own.properties, ...Object.fromEntries(added) },
    }),
    outputSchema: tool.output ? advertise(outputListing(tool.output)) : response,
    annotations: { ...tool.annotations, ...ANNOTATIONS[tool.effect] },
    _meta: { ...tool.meta, ...BOUNDED_META },
  };
}

export function describeReadTool(style: SchemaStyle, output: OutputOptions): HostConfig {
  const { title, description, inputSchema, annotations } = readResultTool(output);
  const outputSchema = output.structured ? describeResponse(style) : undefined;
  return {
    title,
    description,
    inputSchema: advertise(inputSchema),
    outputSchema,
    annotations,
    _meta: READ_TOOL_META,
  };
}

function describeResponse(style: SchemaStyle): HostConfig["inputSchema"] {
  const truncated = z.object({
    id: z.string().optional(),
    shown: z.int(),
    total: z.int(),
    next: z.looseObject({}).optional().describe("Arguments for read_result"),
  });
  const envelope = responseEnvelope({
    data: z.unknown().describe("Any JSON value"),
    stats: z.looseObject({}).optional(),
    notes: z.array(z.string()).optional(),
    truncated: truncated.optional(),
  });
  return advertise(envelope, { style, io: "output" });
}
