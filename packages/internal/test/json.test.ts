import fc from "fast-check";
import { expect, test } from "vitest";
import { bigInteger, jsonValue } from "../../../test/arbitraries.js";
import { SEED } from "../../../test/helpers.js";
import {
  parseAsWritten,
  parseJson,
  scanJson,
  stringifyJson,
  toJsonValue,
} from "../src/json/index.js";

test("values with large integers survive a trip through text", () => {
  fc.assert(
    fc.property(jsonValue(bigInteger), (value) => {
      expect(parseJson(stringifyJson(value))).toEqual(value);
    }),
    { seed: SEED, numRuns: 1000 },
  );
});

test("digits inside a string stay a string", () => {
  const text = '["\\\\", "a \\" 12345678901234567890", 12345678901234567890, 9007199254740991]';
  expect(parseJson(text)).toEqual([
    "\\",
    'a " 12345678901234567890',
    12345678901234567890n,
    9007199254740991,
  ]);
});

test("a number past the range of a double does not become null", () => {
  expect(parseJson("[1e999,-1e999]")).toEqual([Number.MAX_VALUE, -Number.MAX_VALUE]);
});

test.each(["{12345678901234567890: 1}", "[012345678901234567890]"])("%s stays broken", (text) => {
  expect(() => parseJson(text)).toThrow(SyntaxError);
});

test("other values follow JSON.stringify", () => {
  class Point {
    x = 1;
  }
  const value = {
    date: new Date(0),
    missing: undefined,
    holes: [undefined, () => {}, NaN],
    boxed: Object("text"),
    instance: new Point(),
    bare: Object.create(null),
  };
  expect(toJsonValue(value)).toStrictEqual(JSON.parse(JSON.stringify(value)));
  expect(toJsonValue({ "\ud800": "a\udc00" })).toEqual({ "\uFFFD": "a\uFFFD" });
});

test("the scanner and JSON.parse agree on damaged JSON", () => {
  const damage = fc.constantFrom("", ",", '"', "}", "]", ":", "x", "\\", "\n", "0", "-", ".");
  fc.assert(
    fc.property(jsonValue(), fc.nat(), damage, (value, at, inserted) => {
      const clean = JSON.stringify(value);
      const text =
        clean.slice(0, at % clean.length) + inserted + clean.slice((at % clean.length) + 1);
      const { ends, error } = scanJson(text);
      if (error === undefined && ends.length === 1) expect(() => JSON.parse(text)).not.toThrow();
      else expect(() => JSON.parse(text)).toThrow(SyntaxError);
    }),
    { seed: SEED, numRuns: 3000 },
  );
});

test("JSON that is parsed as written is written back the same, and broken JSON stays broken", () => {
  const number = fc.stringMatching(/^-?(?:0|[1-9]\d{0,20})(?:\.[1-9]\d{0,20})?$/);
  const string = fc
    .string({ unit: fc.constantFrom(...Array.from('1.0~:"\\ ]')) })
    .map((each) => JSON.stringify(each));
  const { json } = fc.letrec((again) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(number, string),
      fc.array(again("json")).map((items) => `[${items.join()}]`),
      fc
        .uniqueArray(fc.tuple(string, again("json")), { selector: ([key]) => key })
        .map((members) => `{${members.map((member) => member.join(":")).join()}}`),
    ),
  }));
  fc.assert(
    fc.property(json, (text) => {
      expect(stringifyJson(parseAsWritten(text))).toBe(text);
    }),
    { seed: SEED, numRuns: 1000 },
  );
  for (const broken of ["{1.10:2}", "[1.10.0]", "[01.10]", '["1":2]', '["a\\']) {
    expect(() => parseAsWritten(broken)).toThrow(SyntaxError);
  }
});
