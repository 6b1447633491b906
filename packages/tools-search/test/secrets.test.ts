import { expect, test } from "vitest";
import { project, serve } from "./serve.js";

const random = (length) => "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7".repeat(9).slice(0, length);
const pem = (edge) => `-----${edge} PRIVATE ${"KEY"}-----`;

test("no kind of search shows a secret in source, and the lines keep their numbers", async () => {
  const lines = [
    `export const stripeKey = "sk_${"live"}_${random(24)}";`,
    `export const signingKey = \`${pem("BEGIN")}`,
    ...Array.from({ length: 150 }, () => random(64)),
    `${pem("END")}\`;`,
    "export function chargeCard(token: string) {}",
  ];
  const { search } = await serve(project({ "pay.ts": lines.join("\n") }));
  for (const query of ["stripeKey", "signingKey", random(64)]) {
    for (const args of [{}, { full: true }]) {
      const shown = JSON.stringify((await search(query, args)).results);
      expect(shown).toContain("[REDACTED]");
      expect(shown).not.toContain(random(12));
    }
  }
  expect((await search("stripeKey", { find: "definition" })).results[0].code).toContain(
    'stripeKey = "[REDACTED]"',
  );
  expect((await search("chargeCard", { find: "definition" })).results).toMatchObject([
    { lines: "154-154", code: lines.at(-1) },
  ]);
});
