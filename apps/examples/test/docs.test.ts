import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const root = new URL("../../../", import.meta.url);
const inside = (folder, suffix = "") =>
  readdirSync(new URL(folder, root)).map((name) => `${folder}/${name}${suffix}`);
const read = (url) => readFileSync(url, "utf8");

const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  "test/pins/README.md",
  ...inside("docs"),
  ...inside("packages", "/README.md"),
  ...inside("apps", "/README.md"),
].filter((page) => page.endsWith(".md") && existsSync(new URL(page, root)));

test("all code in the docs is the code of an example", () => {
  const blocks = PAGES.flatMap((page) => [
    ...read(new URL(page, root)).matchAll(
      /(?:<!-- example: (.+) -->\n|<!-- run by: (.+) -->\n)?```(?:ts|js)\n([^]*?)```/g,
    ),
  ]);
  expect(blocks.length).toBeGreaterThan(15);
  for (const [, name, runner, code] of blocks) {
    // The tutorial's files and a script for a client's sandbox are run from their pages by a test.
    if (runner && read(new URL(runner, root)).includes("/docs/")) continue;
    expect(name, code).toBeDefined();
    const source = read(new URL(`../src/${name}.ts`, import.meta.url));
    expect(code, name).toBe(source.replace(/^import .* "\.\/app\.js";\n/m, ""));
  }
});

test.each(PAGES)("every link in %s leads to a file and a heading", (page) => {
  const from = new URL(page, root);
  const prose = read(from).replace(/```[^]*?```|`[^`\n]*`/g, "");
  const broken = [...prose.matchAll(/\]\((?!https?:)([^)]+)\)/g)]
    .map(([, link]) => new URL(link, from))
    .filter((url) => !existsSync(url) || (url.hash && !anchorsIn(read(url)).includes(url.hash)));
  expect(broken.map(String)).toEqual([]);
});

function anchorsIn(markdown) {
  return [...markdown.matchAll(/^#+ (.+)/gm)].map(
    ([, title]) =>
      `#${title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-")}`,
  );
}
