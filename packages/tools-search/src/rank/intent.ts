// The forms of query that are about one symbol.
import { definitionIn, type Family } from "@mcp-sluice/internal/code";

export type Find = "definition" | "uses";

export interface SymbolQuery {
  find: Find;
  /** As written, with any qualifier: `send`, `Client.send` or `http::Client`. */
  symbol: string;
}

const KIND = "(?:function|method|class|type|struct|interface|constant|variable|macro)";
const SYMBOL = String.raw`(?:the )?(?:${KIND} )?\x60?([^\s\x60()?]+)(?:\(\))?\x60?(?: ${KIND})?`;
const USED = "(?:used|called|invoked|referenced)(?: from)?";

const QUESTIONS = (
  [
    ["uses", `(?:who|what|which \\w+|\\w+ that) (?:calls?|uses?|invokes?|references?) ${SYMBOL}`],
    ["uses", `(?:callers?|call ?sites?|calls|uses|usages|references) (?:of|to|for) ${SYMBOL}`],
    ["uses", `${SYMBOL} (?:callers|call ?sites|usages)`],
    ["uses", `where (?:is |are )?${SYMBOL} (?:is |are )?${USED}`],
    ["definition", `(?:definition|declaration) (?:of|for) ${SYMBOL}`],
    ["definition", `where (?:is |are )?${SYMBOL} (?:is |are )?(?:defined|declared)`],
  ] as const
).map(([find, source]) => ({
  find,
  pattern: new RegExp(`^(?:(?:find|show|list) )?(?:all )?(?:the )?${source}[?.]?$`, "iu"),
}));

const SIGNATURE_FAMILIES: Family[] = ["keyword", "script", "c"];

/** For a question such as "who calls send" or "where is Client defined". */
export function symbolQueryIn(text: string): SymbolQuery | undefined {
  const question = text.replace(/\s+/g, " ");
  for (const { find, pattern } of QUESTIONS) {
    const symbol = pattern.exec(question)?.[1];
    if (symbol) return { find, symbol };
  }
  return undefined;
}

/** For "send", "function send" or "the `send` method". */
export function symbolIn(text: string): string | undefined {
  return new RegExp(`^${SYMBOL}$`, "iu").exec(text)?.[1];
}

/** The name that the text defines, if it is the first line of a definition. */
export function nameInSignature(text: string): string | undefined {
  // Prose can start like a definition too, as "function that parses dates" does.
  const isCode = /[\p{L}\p{N}_>\]]\(|\( ?\)|[{:=]|^(?:function|func|def) \S+ ?\(|^\S+ \p{Lu}\S*$/u;
  if (!isCode.test(text)) return undefined;
  const line = text.replace(/\s+/g, " ").replace(/;$/, "");
  return SIGNATURE_FAMILIES.map((family) => definitionIn(line, family)?.name).find(Boolean);
}
