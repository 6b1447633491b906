import fc from "fast-check";
import { expect, test } from "vitest";
import { SEED } from "../../../test/helpers.js";
import { addRoadmapEntry, completeRoadmapEntries } from "../src/project/index.js";

const line = fc.constantFrom(
  "",
  "Prose.",
  "- [ ] Old",
  "* [x] Done",
  "  - nested",
  "## Other",
  "### Deep",
);
const lines = fc.array(line, { maxLength: 6 });

test("adding and completing an entry touch that line alone, with any line end", () => {
  fc.assert(
    fc.property(lines, lines, fc.constantFrom("\n", "\r\n", "\r"), (above, below, eol) => {
      const before = ["# Roadmap", ...above, "## Now", ...below];
      const added = addRoadmapEntry(before.join(eol), "now", "New");
      expect(added.split(eol).filter((text) => text !== "- [ ] New")).toEqual(before);
      expect(added.indexOf("- [ ] New")).toBeGreaterThan(added.indexOf("## Now"));
      expect(completeRoadmapEntries(added, (text) => text.endsWith("New"))).toBe(
        added.replace("[ ] New", "[x] New"),
      );
    }),
    { seed: SEED, numRuns: 500 },
  );
});
