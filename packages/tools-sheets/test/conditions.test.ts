import { expect, test } from "vitest";
import { texts } from "../../../test/helpers.js";
import { serve } from "./support/serve.js";
import { SPREADSHEET } from "./support/workbook.js";

async function ruleFor({ data }, condition, values) {
  const args = { range: "A1", condition, values, bold: true, dry_run: true };
  const { would_send } = await data("rules.add_conditional_format", args);
  return would_send.body.requests[0].addConditionalFormatRule.rule;
}

test("a number is written with the decimal mark of the spreadsheet's locale", async () => {
  const served = await serve();
  const expected = {
    en_US: "-1234.5",
    de_DE: "-1234,5",
    de_CH: "-1234.5",
    pt_BR: "-1234,5",
    fr: "-1234,5",
  };
  for (const [locale, userEnteredValue] of Object.entries(expected)) {
    served.google.override = () => ({
      body: { ...SPREADSHEET, properties: { title: "", locale } },
    });
    const { booleanRule } = await ruleFor(served, "number_less", [-1234.5]);
    expect(booleanRule.condition.values, locale).toEqual([{ userEnteredValue }]);
  }
});

test.each([
  ["text_eq", '=NOW()&"x"'],
  ["text_starts_with", "+44"],
  ["date_after", "past_week"],
  ["custom_formula", '="=a"'],
])("%s %s is listed as it was given", async (condition, value) => {
  const served = await serve();
  const conditionalFormats = [await ruleFor(served, condition, [value])];
  served.google.override = () => ({
    body: { sheets: [{ properties: { title: "Sales" }, conditionalFormats }] },
  });
  expect(await served.data("rules.list_conditional_formats")).toMatchObject([
    { condition, values: [value] },
  ]);
});

test("a note names text that Google may read as something else", async () => {
  const { send } = await serve();
  for (const [condition, values, words] of [
    ["one_of_list", ["a", "007"], /"007" may not stay text.*one_of_range/],
    ["text_eq", ["1/2"], /"1\/2" may not stay text.*custom_formula/],
    ["one_of_list", ["a", "7", 0.5]],
    ["text_contains", ["+44"]],
    ["date_after", ["2026-01-02"]],
  ]) {
    const rule = { range: "A1", condition, values };
    const [answer, note] = texts(await send("rules.add_data_validation", rule));
    expect.soft([answer, note]).toEqual(['{"done":true}', words && expect.stringMatching(words)]);
  }
});
