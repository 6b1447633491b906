// Draws the page's ratios. It reads them from the page, so a run of one benchmark keeps the rest.
const [WIDTH, LABEL_WIDTH, PLOT_WIDTH, ROW_HEIGHT, TOP] = [860, 380, 420, 19, 52];
const [LEAST, MOST] = [0.003, 10];
const GRID = [0.01, 0.1, 1, 10];
const ROW = /^\| (.+) \| [^|]+ \| [^|]+ \| ([\d.]+) \| ≤ ([\d.]+), (.+) \|$/;

const STYLE =
  "text{font:12px sans-serif;fill:#24292f} .title{font-weight:bold} line{stroke:#d0d7de} .target{stroke:#24292f;stroke-width:2}";

/** A bar from 1 for each ratio that has a target, on a log scale, under the title of its section. */
export function chartOf(sections: string[]): string {
  const rows = sections
    .flatMap((section) => section.split("\n"))
    .filter((line) => line.startsWith("## ") || ROW.test(line));
  const height = TOP + rows.length * ROW_HEIGHT;
  const grid = GRID.map(
    (ratio) =>
      `<line x1="${xOf(ratio)}" x2="${xOf(ratio)}" y1="${TOP - 10}" y2="${height - 8}"/>` +
      `<text x="${xOf(ratio)}" y="${TOP - 15}" text-anchor="middle">${ratio}×</text>`,
  );
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" role="img">`,
    `<style>${STYLE}</style><rect width="100%" height="100%" fill="#fff"/>`,
    '<text x="8" y="18">Sluice over its peer. Left is better, the black mark is the target, and orange is a miss.</text>',
    ...grid,
    ...rows.map((row, index) => drawRow(row, TOP + index * ROW_HEIGHT)),
    "</svg>\n",
  ].join("\n");
}

function drawRow(row: string, y: number): string {
  const [, work, ratio, target, verdict] = ROW.exec(row) ?? [];
  if (!work) return `<text class="title" x="8" y="${y + 4}">${escaped(row.slice(3))}</text>`;
  const [x, even, mark] = [xOf(Number(ratio)), xOf(1), xOf(Number(target))];
  const colour = verdict === "met" ? "#2f81b7" : "#e07b00";
  return [
    `<text x="20" y="${y + 4}">${escaped(work)}</text>`,
    `<rect x="${Math.min(x, even)}" y="${y - 5}" width="${Math.max(2, Math.abs(x - even))}" height="10" fill="${colour}"/>`,
    `<line class="target" x1="${mark}" x2="${mark}" y1="${y - 7}" y2="${y + 7}"/>`,
    `<text x="${WIDTH - 8}" y="${y + 4}" text-anchor="end">${ratio}</text>`,
  ].join("");
}

function xOf(ratio: number): number {
  const share = Math.log(Math.min(MOST, Math.max(LEAST, ratio)) / LEAST) / Math.log(MOST / LEAST);
  return Math.round(LABEL_WIDTH + share * PLOT_WIDTH);
}

function escaped(text: string): string {
  return text.replaceAll("`", "").replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}
