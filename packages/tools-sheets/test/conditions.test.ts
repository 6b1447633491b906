import { expect, test } from "vitest";
import { errorOf, texts } from "../../../test/helpers.js";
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
  ["text_eq", "007"],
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

test("text that Google would read as something else is quoted, or refused in a list", async () => {
  const served = await serve();
  for (const text of ["007", "1/2", "May 5", "5 jan 2026", "3 PM", "true"]) {
    const { booleanRule } = await ruleFor(served, "text_eq", [text]);
    expect(booleanRule.condition.values).toEqual([{ userEnteredValue: `="${text}"` }]);
    const rule = { range: "A1", condition: "one_of_list", values: ["a", text] };
    expect(errorOf(await served.send("rules.add_data_validation", rule)).message).toContain(text);
  }
  for (const [condition, values] of [
    ["one_of_list", ["May", "Mayor 5", "7", 0.5]],
    ["date_after", ["2026-01-02"]],
  ]) {
    const rule = { range: "A1", condition, values };
    expect(texts(await served.send("rules.add_data_validation", rule))).toEqual(['{"done":true}']);
  }
});
