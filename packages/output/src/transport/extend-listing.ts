import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";
import {
  BOUNDED_META,
  type ListedTool,
  READ_TOOL_NAME,
  readListedTool,
  type Tools,
  toolsOf,
} from "@mcp-sluice/internal/mcp";
import { describeOutputParams, readResultTool } from "../listing.js";
import type { OutputControlOptions } from "./options.js";

/** The name for our paging tool, which gives way to a tool of the server's own. */
export function readToolNameIn(tools: Tools): string {
  return tools.get(READ_TOOL_NAME)?.bounded === false ? `sluice_${READ_TOOL_NAME}` : READ_TOOL_NAME;
}

/** One page of tools/list, with the output parameters on each tool and `read_result` at the end. */
export function extendListing(
  page: Fields,
  allTools: Tools,
  isLeftAlone: (name: string, tool: ListedTool) => boolean,
  options: OutputControlOptions,
): Fields {
  const params = Object.entries(describeOutputParams(options.listParams, options));
  const tools = toolsOf(page).map((listed): Fields => {
    const known = readListedTool(listed);
    if (isLeftAlone(String(listed.name), known)) return listed;
    // A client would check a cut or filtered result against the outputSchema, and refuse it.
    const { outputSchema: _dropped, ...tool } = listed;
    const schema = fieldsOf(tool.inputSchema);
    const added = Object.fromEntries(params.filter(([name]) => !known.declared.has(name)));
    const properties = { ...fieldsOf(schema.properties), ...added };
    const _meta = { ...fieldsOf(tool._meta), ...BOUNDED_META };
    return { ...tool, inputSchema: { type: "object", ...schema, properties }, _meta };
  });
  const readToolName = readToolNameIn(allTools);
  // An empty cursor is a real one for some servers, and the end of the list for others.
  const isLast =
    page.nextCursor === "" ? tools.at(-1)?.name === [...allTools.keys()].at(-1) : !page.nextCursor;
  if (isLast && !allTools.has(readToolName)) {
    tools.push({ ...readResultTool({ ...options, readToolName }), _meta: BOUNDED_META });
  }
  return { ...page, tools };
}
