// A small change of several files, which is also what the manual's picture shows.
const LINE = `export interface Line {
  cents: number;
  quantity: number;
}
`;

export const BEFORE = {
  "docs/cart.md": "# The cart\n\nPrices are whole cents.\n",
  "src/cart.ts": `${LINE}
/** What the customer pays, in cents. */
export function total(lines: Line[]): number {
  const sum = lines.reduce((all, line) => all + line.cents * line.quantity, 0);
  return sum;
}
`,
};

export const AFTER = {
  "src/cart.ts": `import { discountFor } from "./discounts.js";

${LINE}
/** What the customer pays, in cents. */
export function total(lines: Line[], code?: string): number {
  const sum = lines.reduce((all, line) => all + line.cents * line.quantity, 0);
  return sum * (1 - discountFor(code));
}
`,
  "src/discounts.ts": `const CODES = new Map([["WELCOME", 0.15]]);

/** The share that a code takes off. */
export function discountFor(code = ""): number {
  return CODES.get(code) ?? 0;
}
`,
  "web/badge.png": Buffer.from([137, 80, 78, 71, 0, 0]),
};
