import { pace } from "@mcp-sluice/internal/process";
import { compilePattern, type Pattern } from "@mcp-sluice/internal/text";
import { reply, ToolError } from "@mcp-sluice/kit";
import { MAX_TEXT_SIZE } from "../reader/timeline/call-text.js";
import { placeOf } from "../reader/timeline/facts.js";
import { type Message, sayingsIn } from "../reader/timeline/messages.js";
import { previewOf } from "../reader/timeline/previews.js";
import type { Role } from "../reader/timeline/roles.js";
import { type Counted, countTerms, termsOf, weighTerms } from "@mcp-sluice/internal/text";
import type { Query, Row } from "./query.js";

// Text is loaded for this many messages at a time, which bounds the memory of a search.
const BATCH = 500;
const MAX_TERMS = 64;
// A row shows 500 characters by default, so a later match needs an excerpt of its own.
const IN_SIGHT = 400;
const EXCERPT = { before: 80, length: 240 };

interface Args {
  role?: Role;
  pattern?: string;
  query?: string;
  limit?: number;
  shown: number;
}

interface Hit {
  message: Message;
  /** Where the pattern matched. */
  at: number;
  counted: Counted;
}

export const searchMessages: Query<Args> = async (history, args, context) => {
  const { role, limit = Infinity } = args;
  const pattern = args.pattern ? await compilePattern(args.pattern, "pattern") : undefined;
  const terms = args.query?.trim() ? termsIn(args.query) : [];
  const { timeline, notes } = await history.read(args, context);
  const sayings = sayingsIn(timeline)
    .filter((saying) => !role || saying.role === role)
    .reverse();

  const hits: Hit[] = [];
  const searched: Counted[] = [];
  let size = 0;
  const isEnough = (): boolean => terms.length === 0 && hits.length >= limit;
  for (let start = 0; start < sayings.length && !isEnough(); start += BATCH) {
    const batch = sayings.slice(start, start + BATCH);
    for (const message of await history.loadMessages(batch, context.signal)) {
      await pace(context.signal);
      const counted = countTerms(terms, message.text);
      searched.push(counted);
      const at =
        terms.length === 0 || counted.counts.some(Boolean) ? find(pattern, message.text) : -1;
      if (at === -1) continue;
      hits.push({ message, at, counted });
      size += message.text.length;
    }
    if (size > MAX_TEXT_SIZE) throw tooMuchText();
  }

  const rows = (terms.length > 0 ? ranked(hits, terms, searched) : hits).slice(0, limit).map(toRow);
  return reply(rows, { notes, showRows: args.limit ?? args.shown });
};

function termsIn(query: string): RegExp[] {
  const terms = termsOf(query);
  if (terms.length > 0 && terms.length <= MAX_TERMS) return terms;
  throw new ToolError("VALIDATION_ERROR", `query must have from 1 to ${MAX_TERMS} words.`, {
    suggestion: "Give a few telling words. To find punctuation, use pattern.",
  });
}

function find(pattern: Pattern | undefined, text: string): number {
  if (!pattern) return 0;
  // The test is far quicker than the matcher, and most texts fail it.
  if (!pattern.test(text)) return -1;
  const matcher = pattern.matcher(text);
  return matcher.find() ? matcher.start() : -1;
}

/** Best first. Unless a pattern found a place, each hit points at the rarest word that it holds. */
function ranked(hits: Hit[], terms: RegExp[], searched: Counted[]): Hit[] {
  const { weights, score } = weighTerms(searched);
  const byRarity = [...terms.entries()].sort(([a], [b]) => (weights[b] ?? 0) - (weights[a] ?? 0));
  return hits
    .map((hit) => {
      const rarest = byRarity.find(([term]) => hit.counted.counts[term])?.[1];
      const at = hit.at || (rarest ? hit.message.text.search(rarest) : 0);
      return { ...hit, at, score: score(hit.counted) };
    })
    .sort((a, b) => b.score - a.score);
}

function toRow({ message: { role, turn, text }, at }: Hit): Row {
  // A cut must not begin with the second half of a character.
  const rest = (): string => text.slice(at - EXCERPT.before).replace(/^[\udc00-\udfff]/, "");
  return {
    role,
    ...placeOf(turn),
    uuid: turn.entry.uuid ?? null,
    ...(at > IN_SIGHT && { match: `...${previewOf(rest(), EXCERPT.length)}` }),
    content: text,
  };
}

function tooMuchText(): ToolError {
  const message = "The matching messages hold more text than the limit of 128 MiB for one query.";
  return new ToolError("LIMIT_EXCEEDED", message, {
    suggestion: "Narrow the query with role, pattern or since.",
  });
}
