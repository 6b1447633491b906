// read → read_as → grep → query → summary → jq → statistics → page
import type { Answer } from "./core/answer.js";
import type { Draft, Request } from "./core/content.js";
import { page } from "./page/page.js";
import { filter } from "./transform/filter.js";
import { grep } from "./transform/grep.js";
import { query } from "./transform/query.js";
import { readAs } from "./transform/read-as.js";
import { addStatistics } from "./transform/stats.js";
import { summarize } from "./transform/summary.js";

// Each stage looks at its own parameters, and hands the draft on as it is if none was given.
const STAGES = [readAs, grep, query, summarize, filter, addStatistics];

export async function runPipeline(input: Draft, request: Request): Promise<Answer> {
  let draft = input;
  for (const stage of STAGES) draft = await stage(draft, request);
  return page(draft, request);
}
