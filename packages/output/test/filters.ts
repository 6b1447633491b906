// Generators of filters in and around the shortcut's grammar, and of values that they can read.
import fc from "fast-check";

const KEYS = ["a", "b", "c", "é", "10", "2", "constructor", "\uE000", "🟡"];
const STRINGS = ["", "a", "b", "ab", "A", "é", "\uE000", "\uFFFD", "🟡", "a🟡b", "1", "\u0000"];
const NUMBERS = [0, 1, 2, -1, 1.5, -2.25, 100, 1e-7, 0.1, 2 ** 53 - 1];

const key = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom("a", "b", "c") },
  fc.constantFrom(...KEYS),
);
const scalar = fc.constantFrom(null, true, false, ...STRINGS, ...NUMBERS);
const leaf = fc.oneof(
  { weight: 30, arbitrary: scalar },
  fc.constantFrom(2n ** 53n + 1n, 2n ** 53n + 2n),
);
const objectOf = (value) =>
  fc.array(fc.tuple(key, value), { maxLength: 5 }).map(Object.fromEntries);

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    leaf,
    fc.array(tie("value"), { maxLength: 4 }),
    objectOf(tie("value")),
  ),
}));
export const rows = fc.array(objectOf(value), { maxLength: 8 });
export const input = fc.oneof(rows, rows, value);

const join = (...parts) =>
  fc
    .tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part)))
    .map((texts) => texts.join(""));
const quoted = key.map((name) => JSON.stringify(name));
const name = fc.constantFrom("a", "b", "c");
const index = fc.integer({ min: -4, max: 4 }).map(String);
const bound = fc.oneof(index, index, fc.constant(""));
const literal = scalar.map((each) => JSON.stringify(each));
const step = fc.oneof(
  join(".", name),
  join(".", name),
  join("[", quoted, "]"),
  join("[", index, "]"),
  join("[", bound, ":", bound, "]"),
  fc.constant("[]"),
);
const path = fc.oneof(
  join(".", name),
  join(".", name),
  join(".", quoted),
  fc.constant("."),
  join(".", name, step),
  join(".[", index, "]", step),
);
const operator = fc.constantFrom(" == ", "!=", " < ", "<=", ">", " >= ", " and ", " or ");

const arithmetic = fc.constantFrom(" + ", "+", " - ", "-", " * ", " / ", " * -", " / -", " // ");
const word = (words) => fc.constantFrom(...words.split(" "));
const ofList = word("add add min max unique sort reverse first last");
const byKey = word("sort_by group_by unique_by min_by max_by");
const text = fc.constantFrom(...STRINGS).map((each) => JSON.stringify(each));
const ofText = fc.oneof(
  join(word("test startswith endswith contains"), "(", text, ")"),
  word('ascii_downcase test("^a";"i")'),
);

const { pipeline } = fc.letrec((tie) => {
  const inner = tie("inner");
  const member = fc.oneof(
    name,
    quoted,
    join(name, ": ", path),
    join(quoted, ": (", inner, ")"),
    join(name, ":", path, "|length"),
  );
  const test = join(fc.oneof(path, join("(", inner, ")")), operator, fc.oneof(literal, path));
  return {
    inner: fc.oneof(
      { maxDepth: 3 },
      path,
      path,
      fc.constantFrom("length", "keys", "not", ".[]"),
      test,
      join("(", path, " | length)", arithmetic, index),
      join("[", path, ", ", path, "] | ", ofList),
      join(path, arithmetic, fc.oneof(path, literal)),
      join(path, " | ", fc.oneof(ofList, ofText, word("floor round -."))),
      join(test, operator, test),
      join("select(", test, ")"),
      join("{", member, ", ", member, "}"),
      join("[", inner, "]"),
      join(inner, fc.constantFrom(" | ", ", "), inner),
    ),
    stage: fc.oneof(
      join("map(", inner, ")"),
      join(byKey, "(", inner, ")"),
      join("map(", inner, ") | ", ofList),
      join("map(select(", test, "))"),
      join(".[] | ", inner),
      join(".[", bound, ":", index, "]"),
      inner,
    ),
    pipeline: fc
      .array(tie("stage"), { minLength: 1, maxLength: 2 })
      .map((stages) => stages.join(" | ")),
  };
});

const onlyJq = fc.constantFrom(
  "tojson",
  "tostring",
  "type",
  "[..]",
  ". as $x | [$x]",
  "[limit(1; .[]?)]",
  "# end",
);
export const filter = fc.oneof({ weight: 4, arbitrary: pipeline }, join(pipeline, " | ", onlyJq));

// Most values above are of the wrong type for a sum or a pattern, so these two have their own.

const number = fc.oneof(
  fc.integer({ min: -3, max: 3 }),
  fc.integer({ min: -9999, max: 9999 }).map((cents) => cents / 100),
  fc.tuple(fc.integer(), fc.integer({ min: 1 })).map(([a, b]) => a / b),
  fc.constantFrom(...NUMBERS, 0.5, -2.5, 0.00002),
);
export const numericRows = fc.array(fc.record({ a: number, b: number }), { maxLength: 6 });
const operand = word(".a .b .a .b 2 0.1 100 (.a+.b) (.a|round) (.b|floor)");
const formula = fc.oneof(
  operand,
  join(word(" -"), operand, arithmetic, operand),
  join(operand, arithmetic, operand, arithmetic, operand),
);
export const calculation = join(
  fc.oneof(
    join("map(", formula, ") | ", fc.oneof(ofList, word("add/length . max-min"))),
    join(byKey, "(", formula, ")"),
  ),
  word("   |tojson"),
);

// Letters that fold oddly, digits and spaces of other scripts, and all of ASCII's punctuation.
const oneOf = (characters) => fc.constantFrom(...Array.from(characters));
const character = fc.oneof(
  { weight: 8, arbitrary: oneOf("aabbsskAS1 \n") },
  oneOf("éééÉßſ\u212aİıﬁ٣²‿\u0301\u200d\u00a0\u0085\u2028\v\f\r\t\0яЯÅå\u212bι漢🟡"),
  oneOf("!\"#$%&'()*+,-./:;<=>?@[\\]^__`{|}~"),
);
const run = (part, maxLength) => fc.array(part, { maxLength }).map((parts) => parts.join(""));
export const subjects = fc.array(run(character, 5), { minLength: 30, maxLength: 30 });

const escaped = join("\\", fc.oneof(oneOf("dswdswDSWnrtbBAzZhv1"), character));
const classMember = fc.oneof(character, escaped, word("a-z A-Z A-z 0-9 +-a à-ÿ"));
const atom = fc.oneof(
  { weight: 4, arbitrary: character },
  word(". \\b"),
  escaped,
  join(word("[ [ [^"), run(classMember, 3), "]"),
);
const repeat = word("* + ? *? +? ?? {2} {0} {1,} {0,2} {2,1} {,2} *+ {1}?");
const pieces = run(fc.oneof({ weight: 3, arbitrary: atom }, join(atom, repeat), word("^ $ |")), 3);
const group = join(word("( ( (?: (?="), pieces, word("| "), pieces, word(") ) ) )? )* )+ ){2}"));
const pattern = join(word("    ^ (?i)"), pieces, fc.oneof(pieces, group), word("   $"));
export const patternTest = fc
  .tuple(pattern, fc.constantFrom("", "", "", '; "i"', '; "i"', '; "x"'))
  .map(([source, flags]) => `test(${JSON.stringify(source)}${flags})`);
