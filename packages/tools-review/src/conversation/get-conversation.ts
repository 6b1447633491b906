import { type Format, format } from "@mcp-sluice/formatters";
import { escapeMarkdown } from "@mcp-sluice/internal/text";
import { type Reply, reply } from "@mcp-sluice/kit";
import { idOf } from "../db/ids.js";
import { loadScope, type Scope } from "../db/scope.js";
import { read } from "../db/session.js";
import type { Caller } from "../db/transaction.js";
import type { Input } from "../inputs.js";
import { pageOf, pageOptions } from "../paging.js";
import { success } from "../replies.js";
import { detailedView } from "./detailed.js";
import { summaryView } from "./summary.js";
import { timelineView } from "./timeline.js";
import type { View } from "./view.js";

const DEFAULT_ROWS = 100;
const VIEWS = { detailed: detailedView, summary: summaryView, timeline: timelineView };

// The pipeline never sees this tool's `output_format`, and writes JSON. That serves for the rest.
const ENCODED_HERE: readonly Format[] = ["markdown", "toon", "tsv"];

export function getConversation(
  input: Input<"get_conversation">,
  caller: Caller,
): Promise<Reply<unknown>> {
  const { output_format: encoding = "json" } = input;
  const wantsText = ENCODED_HERE.includes(encoding);
  // A filter or statistics need the data, and would make nothing of its text.
  const asText = wantsText && !caller.needsAllRows;
  // Text has no rows for the pipeline to count, so there the default limit applies at once.
  const page = pageOf(asText ? { ...input, limit: input.limit ?? DEFAULT_ROWS } : input, caller);
  return read(caller, async ({ db }) => {
    const scope = await loadScope(db, input);
    const view = await VIEWS[input.format ?? "detailed"](db, scope, page);
    const data = { ...subjectOf(scope), ...view.data };
    if (!asText) {
      const options = pageOptions(page, view.total, DEFAULT_ROWS);
      const notes = [`With a filter or statistics, this tool answers in JSON, not ${encoding}.`];
      return success(data, wantsText ? { ...options, notes } : options);
    }

    const next = page.offset + page.limit;
    const notes =
      next < view.total ? [`There are ${view.total} rows. Go on at offset ${next}.`] : [];
    const text =
      encoding === "markdown" ? markdownOf(scope, view) : format(success(data).data, encoding);
    return reply(text, { notes });
  });
}

function subjectOf({ project, item }: Scope): object {
  return {
    project: project && { id: project.id, name: project.name },
    workItem: item && { id: idOf("work", item.id), title: item.title, type: item.type },
  };
}

function markdownOf({ project, item }: Scope, view: View): string {
  const subject = item
    ? `${item.title} (${idOf("work", item.id)})`
    : project && `${project.name} (${project.id})`;
  const { lead, blocks, separator } = view.markdown();
  const title = `# ${escapeMarkdown(subject ?? "All projects")}`;
  return [title, lead, blocks.join(separator)].filter(Boolean).join("\n\n");
}
