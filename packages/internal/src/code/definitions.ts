// Definitions are found a line at a time. A parser for each language ranks no better, indexes
// several times slower, and knows nothing of the next language.
import { type Code, MAX_LINE, unwrapped } from "./code.js";
import { type Family, indentOf, isImport } from "./languages.js";

export interface Definition {
  /** Counted from 0. */
  line: number;
  name: string;
  /** 3 for a type, 2 for what stands at the top level, 1 for a member. */
  rank: number;
}

interface Form {
  /** Matched against a trimmed line. Its first group that takes part is the name. */
  pattern: RegExp;
  isType?: boolean;
  topLevelOnly?: boolean;
  /** The line that opens the block round it must match this. */
  inside?: RegExp;
}

const NAME = String.raw`[\p{L}_$][\p{L}\p{M}\p{N}_$]*`;
const QUALIFIER = String.raw`(?:${NAME}(?:<[^<>]*(?:<[^<>]*>[^<>]*)?>)?(?:\??\.|::?|\\))*`;
const ANNOTATION = String.raw`@[\w:.]+(?:\([^()]*\))?`;
const MODIFIER = [
  ANNOTATION,
  String.raw`export|default|declare|pub(?:\([\w ]+\))?|public|(?:private|protected)(?:\[\w+\])?`,
  "package|internal|fileprivate|open|static|final|abstract|sealed|partial|readonly|override",
  'virtual|async|unsafe|extern(?: "C")?|inline|const|local|suspend|operator|infix|implicit|lazy',
  "case|data|value|enum|annotation|mutating|mutable|indirect|external|expect|actual|inner",
  "companion|tailrec|nonisolated|dynamic|optional|consuming|borrowing|noinline|class|typedef",
  "template ?<[^<>]*>",
].join("|");
const MODIFIERS = `(?:(?:${MODIFIER}) )*`;
const STATEMENT_KEYWORD = [
  "if|else|for|foreach|while|do|switch|case|catch|try|return|throw|new|delete|await|yield",
  "using|lock|synchronized|with|super|this|function|sizeof|assert|goto",
].join("|");
const NOT_A_STATEMENT = String.raw`(?!(?:${STATEMENT_KEYWORD})\b)`;
// After a type, only a condition looks like a name: `void delete(` and `Lock lock(` define one.
const NOT_A_CONDITION = String.raw`(?!(?:if|for|foreach|while|switch|catch|sizeof)\b)`;
// Modifiers and types: words, of which one at most has type arguments, so that matching stays fast.
const TYPE_WORD = String.raw`@?[\p{L}_][\p{L}\p{N}_:.]*[*&?\[\]]*`;
const RETURN_TYPE = String.raw`(?:${TYPE_WORD} )*(?:${TYPE_WORD}|(?:${TYPE_WORD})?<[^()=]*>[*&?\[\]]*(?: ${TYPE_WORD})?) [*&]*`;
// These words take parentheses and a block, as a method's name does.
const NOT_CONTROL = String.raw`${NOT_A_CONDITION}(?!(?:try|with|using|lock|synchronized|function|async|return|new)\b)`;
// Parentheses may nest two deep in the list. One that starts with a string belongs to a call.
const PARAMETERS = String.raw`\((?!["'\x60])(?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)`;
const FUNCTION_VALUE = String.raw`(?:async )?(?:function\b|lambda\b|(?:<.*>)?${PARAMETERS}(?::[^=]+)? ?=>|${NAME} =>)`;

function form(source: string, options: Omit<Form, "pattern"> = {}, flags = "u"): Form {
  return { pattern: new RegExp(`^${source}`, flags), ...options };
}

const TYPE_KEYWORD =
  "(?:class|struct|@?interface|trait|enum|union|record|object|protocol|actor|type|typealias|module|defmodule|defprotocol|contract|message|service|model)";
const EXPORT_MACRO = String.raw`(?:[A-Z]+_[A-Z_]+ (?=\p{L}))?`;
// What may follow the name. `struct stat *info` and `class Shop;` define nothing.
const TYPE_GOES_ON = String.raw`(?= ?(?:$|[{(<\[:=#/]|(?:extends|implements|where|do|with|final|private|internal|constructor)\b|@\w))`;

const TYPE = form(
  `${MODIFIERS}${TYPE_KEYWORD} ${EXPORT_MACRO}${QUALIFIER}(${NAME})${TYPE_GOES_ON}`,
  { isType: true },
);
// Inside a Rust `impl`, `type Error = …` only fills in a trait's blank.
const INNER_ALIAS = /^type \w+ = .*;$/;
// Go's `type Name int`, and Rust's `struct Name;`.
const PLAIN_TYPE = form(String.raw`(?:type (${NAME}) \S|(?:pub\S* )?struct (${NAME});)`, {
  isType: true,
  topLevelOnly: true,
});
const TYPE_AS_VALUE = form(
  `${MODIFIERS}(${NAME}) (?:= (?:extern |packed )?(?:struct|enum|union|error|opaque|class)|struct|interface) ?[{(]`,
  { isType: true },
);
const FUNCTION_KEYWORD = [
  String.raw`function\*?|func|fun|fn|def|defp|defmacrop?|defguardp?|defdelegate`,
  "sub|proc|macro|macro_rules!|rpc|subroutine|procedure|let rec",
].join("|");
// A receiver, type parameters, or a mark such as a generator's.
const BEFORE_NAME = String.raw`(?:\([^()]*\) |<[^()]*> |[*&] ?)?`;
const NOT_ANONYMOUS = String.raw`(?!do\b|\w+(?:, \w+)* ->)`;
const FUNCTION_NAME = String.raw`(?:\x60(?=\w+\x60))?(${NAME}(?:-\w+)*)`;
const FUNCTION = form(
  `${MODIFIERS}(?:${FUNCTION_KEYWORD}) ${BEFORE_NAME}${NOT_ANONYMOUS}${QUALIFIER}${FUNCTION_NAME}`,
);
const IS_FUNCTION = `(?:: [^=]+(?= = ))? ?(?:=|:|<-) ?${FUNCTION_VALUE}`;
const FUNCTION_AS_VARIABLE = form(`${MODIFIERS}(?:const|let|var|val) (${NAME})${IS_FUNCTION}`);
// Inside parentheses, `name: () => …` is a parameter or a named argument, and defines nothing.
const FUNCTION_AS_VALUE = form(`(?!case )${MODIFIERS}${QUALIFIER}#?(${NAME})${IS_FUNCTION}`, {
  inside: /^(?!.*\(\s*$)/,
});
const BINDING = form(
  `${MODIFIERS}(?:const|let|var|val|static) (?:mut )?(${NAME})(?!.*require\\()`,
  {
    topLevelOnly: true,
  },
);
const ASSIGNMENT = form(`${MODIFIERS}(${NAME})(?:: [^=]+)? = `, { topLevelOnly: true });
// Go writes `const (`, `var (` or `type (` once for a whole group of names.
const GROUP_MEMBER = form(`(${NAME})(?: |,|$)`, { inside: /^(?:const|var|type) \(\s*$/ });
const ENUM = new RegExp(
  String.raw`^\s*${MODIFIERS}enum(?: class| struct)?(?: ${NAME}(?: ?[(<:]| implements)|(?: ${NAME})?\s*(?:\{|$))`,
  "u",
);
const ENUM_MEMBER = form(`(?:case )?(${NAME})(?: ?[={]|[,(]|$)`, { inside: ENUM });
// A method's parentheses are followed by a body or a return type, and a call's never are.
const METHOD = form(
  String.raw`(?!case )${MODIFIERS}(?:[gs]et |\* ?)?#?${NOT_CONTROL}(${NAME})\??(?:<.*>)? ?${PARAMETERS}(?::| ?\{)`,
);
const C_FUNCTION = form(
  String.raw`${NOT_A_STATEMENT}${RETURN_TYPE}${QUALIFIER}${NOT_A_CONDITION}(${NAME})(?:<[^()]*>)? ?\((?:[^;]*$|.*(?:\{|=>))`,
);
// The return type is on the line above, or there is none, as for a constructor.
const BARE_C_FUNCTION = form(String.raw`${QUALIFIER}(?![A-Z_]+\b)(${NAME}) ?\([^;]*$`, {
  topLevelOnly: true,
});
const C_TYPEDEF = form(
  String.raw`(?:\} ?(${NAME});|typedef .*\(\*(${NAME})\)|typedef .*[ *](${NAME});|using (${NAME}) =)`,
  { isType: true },
);
const C_OTHER = form(
  String.raw`(?:# ?define (${NAME})|[-+] ?\([^()]+\) ?(${NAME})|@(?:implementation|protocol) (${NAME})|public [\w<>\[\]?, ]+ (${NAME})(?: \{ get| =>|$))`,
);
const HEADING = form(String.raw`(?:#{1,6}|={1,6}) (.+)`, { topLevelOnly: true });

const FORMS: Record<Family, Form[]> = {
  c: [TYPE, C_TYPEDEF, C_OTHER, C_FUNCTION, METHOD, BARE_C_FUNCTION, ENUM_MEMBER],
  script: [TYPE, FUNCTION, FUNCTION_AS_VARIABLE, FUNCTION_AS_VALUE, BINDING, METHOD, ENUM_MEMBER],
  keyword: [
    FUNCTION,
    TYPE,
    PLAIN_TYPE,
    TYPE_AS_VALUE,
    FUNCTION_AS_VARIABLE,
    FUNCTION_AS_VALUE,
    BINDING,
    ASSIGNMENT,
    GROUP_MEMBER,
    ENUM_MEMBER,
  ],
  shell: [form(String.raw`(?:function[ (]([\w:.-]+)|([\w:.-]+) ?\(\) ?(?:[{(]|$))`), FUNCTION],
  haskell: [
    form(String.raw`(?:data|newtype|type|class) (?:family |alias |.*=> )?(\p{Lu}[\p{L}\p{N}_']*)`, {
      isType: true,
      topLevelOnly: true,
    }),
    form(`(${NAME})'* ::?(?: |$)`, { topLevelOnly: true }),
  ],
  erlang: [form(String.raw`(?:-(?:record|define)\((\w+)|(\w+)\(.*->)`, { topLevelOnly: true })],
  lisp: [form(String.raw`\((?:cl-)?def[\w*-]* (?:\^\S+ )*\(?([^\s()]+)`)],
  sql: [
    form(
      String.raw`create (?:\w+ ){0,3}?(?:table|view|function|procedure|trigger|index|type) (?:if not exists )?(?:\S+\.)?["\x60[]?(${NAME})`,
      {},
      "iu",
    ),
  ],
  style: [form(String.raw`(?:@(?:mixin|function|keyframes) |\.)([\w-]+).*\{$`)],
  prose: [HEADING],
  data: [],
};

export function definitionAt(code: Code, line: number): Omit<Definition, "line"> | undefined {
  const parent = code.lines[code.parents[line] ?? -1];
  return definitionIn(unwrapped(code, line), code.family, parent);
}

export function definitionIn(
  text: string,
  family: Family,
  parent = "",
): Omit<Definition, "line"> | undefined {
  if (family === "keyword" && isImport(text)) return undefined;
  const isTopLevel = indentOf(text) === 0;
  const trimmed = text
    .slice(0, MAX_LINE)
    .trim()
    .replace(/\s{2,}|\t/g, " ");
  if (trimmed === "") return undefined;
  if (family === "keyword" && !isTopLevel && INNER_ALIAS.test(trimmed)) return undefined;
  for (const { pattern, isType, topLevelOnly, inside } of FORMS[family]) {
    if (topLevelOnly && !isTopLevel) continue;
    if (inside && !inside.test(parent.slice(0, MAX_LINE))) continue;
    const name = pattern.exec(trimmed)?.slice(1).find(Boolean);
    if (name) return { name, rank: isType ? 3 : isTopLevel ? 2 : 1 };
  }
  return undefined;
}
