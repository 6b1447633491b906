import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";
import {
  BOUNDED_META,
  knownClient,
  type ListedTool,
  READ_TOOL_NAME,
  readListedTool,
  type Tools,
  toolsOf,
} from "@mcp-sluice/internal/mcp";
import type { Settings } from "../contract/options.js";
import { describeOutputParams, READ_TOOL_META, readResultTool } from "../listing.js";
import type { OutputControlOptions } from "./options.js";

// Listing each of these on every tool would cost far more than a few words that name them.
const SEARCHES = ["grep", "section"];
const JQ_BESIDE_SEARCHES = {
  type: "string",
  description: `jq on the data. For text, give ${SEARCHES.join(" or ")} instead`,
};

/** The name for our paging tool, which gives way to a tool of the server's own. */
export function readToolNameIn(
  tools: Tools,
  { readToolName = READ_TOOL_NAME }: OutputControlOptions,
): string {
  return tools.get(readToolName)?.bounded === false ? `sluice_${readToolName}` : readToolName;
}

/** One page of tools/list, with the output parameters on each tool and `read_result` at the end. */
export function extendListing(
  page: Fields,
  allTools: Tools,
  isLeftAlone: (name: string, tool: ListedTool) => boolean,
  options: OutputControlOptions & Pick<Settings, "clientName">,
): Fields {
  const forScripts = knownClient(options.clientName).runsScripts
    ? (["output_format"] as const)
    : [];
  const params = Object.entries({
    ...describeOutputParams(options.listParams, options),
    ...describeOutputParams(forScripts),
  });
  const tools = toolsOf(page).map((listed): Fields => {
    const known = readListedTool(listed);
    if (isLeftAlone(String(listed.name), known)) return listed;
    // A client would check a cut or filtered result against the outputSchema, and refuse it.
    const { outputSchema: _dropped, ...tool } = listed;
    const schema = fieldsOf(tool.inputSchema);
    const added = Object.fromEntries(params.filter(([name]) => !known.declared.has(name)));
    const searches = known.listsFields && SEARCHES.every((name) => !known.declared.has(name));
    if (searches && added.jq_filter) added.jq_filter = JQ_BESIDE_SEARCHES;
    const properties = { ...fieldsOf(schema.properties), ...added };
    const _meta = { ...fieldsOf(tool._meta), ...BOUNDED_META };
    return { ...tool, inputSchema: { type: "object", ...schema, properties }, _meta };
  });
  const readToolName = readToolNameIn(allTools, options);
  // An empty cursor is a real one for some servers, and the end of the list for others.
  const isLast =
    page.nextCursor === "" ? tools.at(-1)?.name === [...allTools.keys()].at(-1) : !page.nextCursor;
  if (isLast && !allTools.has(readToolName)) {
    tools.push({ ...readResultTool({ ...options, readToolName }), _meta: READ_TOOL_META });
  }
  return { ...page, tools };
}
