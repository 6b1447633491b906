// Draws the page's ratios. It reads them from the page, so a run of one benchmark keeps the rest.
const [WIDTH, LABEL_WIDTH, PLOT_WIDTH, ROW_HEIGHT, TOP] = [860, 460, 340, 19, 52];
const [LEAST, MOST] = [0.03, 10];
const GRID = [0.1, 1, 10];
const ROW = /^\| (.+) \| [^|]+ \| ([^|]+): [^|]+ \| ([\d.]+) \|$/;

const STYLE =
  "text{font:12px sans-serif;fill:#24292f} .title{font-weight:bold} line{stroke:#d0d7de}";

/** A bar from 1 for each ratio, on a log scale, under the title of its section. */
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
    '<text x="8" y="18">Sluice over its peer. To the left it takes less, and to the right more.</text>',
    ...grid,
    ...rows.map((row, index) => drawRow(row, TOP + index * ROW_HEIGHT)),
    "</svg>\n",
  ].join("\n");
}

function drawRow(row: string, y: number): string {
  const [, work, peer, ratio] = ROW.exec(row) ?? [];
  if (!work) return `<text class="title" x="8" y="${y + 4}">${escaped(row.slice(3))}</text>`;
  const [x, even] = [xOf(Number(ratio)), xOf(1)];
  const colour = x <= even ? "#2f81b7" : "#e07b00";
  return [
    `<text x="20" y="${y + 4}">${escaped(`${work}, against ${peer}`)}</text>`,
    `<rect x="${Math.min(x, even)}" y="${y - 5}" width="${Math.max(2, Math.abs(x - even))}" height="10" fill="${colour}"/>`,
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
