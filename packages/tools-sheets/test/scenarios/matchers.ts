import { expect } from "vitest";

export const has = (fields) => expect.objectContaining(fields);

export const refused = (code, words) => ({
  success: false,
  error: has({ code, message: expect.stringContaining(words) }),
});

export const salesIn = (state) =>
  state.books.book1.sheets.find(({ properties }) => properties.title === "Sales");
