import fc from "fast-check";
import { expect, test } from "vitest";
import { errorOf, SEED, texts } from "../../../test/helpers.js";
import { filterOutput } from "../src/index.js";

const LOCALES = {
  "en-US": ",",
  "en-GB": ",",
  "en-IN": ",",
  "de-DE": ";",
  "fr-FR": ";",
  "de-CH": ";",
  "pt-BR": ";",
};

const row = fc.record({
  name: fc.constantFrom("Ann", "Bo Lee", "Zoë, Jr", "NA"),
  cents: fc.integer({ min: -1e9, max: 1e9 }),
  count: fc.option(fc.nat(99_999)),
  day: fc.integer({ min: 0, max: 20_000 }).map((days) => new Date(days * 86_400_000)),
  paid: fc.boolean(),
});
const isoOf = (day) => day.toISOString().slice(0, 10);
const NAMES = ["name", "amount", "count", "day", "paid"];

function spreadsheet(rows, locale, style, dateStyle) {
  const currency = { style: "currency", currency: "EUR", currencySign: "accounting" };
  const amount = new Intl.NumberFormat(
    locale,
    style === "money" ? currency : { useGrouping: style === "grouped" },
  );
  const date = new Intl.DateTimeFormat(locale, { timeZone: "UTC", ...dateStyle });
  const lines = rows.map(({ name, cents, count, day, paid }) => [
    name,
    amount.format(cents / 100),
    count?.toLocaleString(locale) ?? "",
    date.format(day),
    paid ? "TRUE" : "FALSE",
  ]);
  const quote = (cell) => (/[,;]/.test(cell) ? `"${cell}"` : cell);
  return [NAMES, ...lines].map((cells) => cells.map(quote).join(LOCALES[locale])).join("\r\n");
}

function psql(rows) {
  const lines = rows.map(({ name, cents, count, day, paid }) =>
    [name, (cents / 100).toFixed(2), count ?? "", isoOf(day), paid ? "t" : "f"].join(" | "),
  );
  return ` ${NAMES.join(" | ")}\n---+---+---+---+---\n ${lines.join("\n ")}\n(${rows.length} rows)\n`;
}

function python(rows) {
  const items = rows.map(
    ({ name, cents, count, day, paid }) =>
      `{'name': '${name}', 'amount': Decimal('${(cents / 100).toFixed(4)}'), 'count': ${count ?? "None"}, ` +
      `'day': datetime.date(${isoOf(day).split("-").map(Number).join(", ")}), 'paid': ${paid ? "True" : "False"}}`,
  );
  return `[${items.join(", ")}]`;
}

const writer = fc.oneof(fc.constantFrom(psql, python), {
  weight: 5,
  arbitrary: fc
    .tuple(
      fc.constantFrom(...Object.keys(LOCALES)),
      fc.constantFrom("money", "grouped", "plain"),
      fc.constantFrom({}, { dateStyle: "short" }),
    )
    .map((how) => (rows) => spreadsheet(rows, ...how)),
});

test("typed rows read back as they were, or a filter that orders them is refused by name", async () => {
  let answered = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.array(row, { minLength: 2, maxLength: 12 }),
      writer,
      async (rows, write) => {
        fc.pre(rows.some(({ count }) => count !== null));
        const expected = {
          amount: rows.map(({ cents }) => cents / 100),
          count: rows.map(({ count }) => count),
          day: rows.map(({ day }) => isoOf(day)),
          paid: rows.map(({ paid }) => paid),
        };
        for (const [name, values] of Object.entries(expected)) {
          const jq_filter = `[map(.${name}), (map(.${name}) | max)]`;
          const result = await filterOutput(write(rows), { jq_filter, output_format: "json" });
          if (result.isError) {
            expect(errorOf(result).message).toContain(`The column .${name} is text`);
          } else {
            expect(JSON.parse(texts(result)[0])[0]).toEqual(values);
            answered++;
          }
        }
      },
    ),
    { seed: SEED, numRuns: 250, endOnFailure: true },
  );
  expect(answered).toBeGreaterThan(850);
});
