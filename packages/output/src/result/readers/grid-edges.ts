// The first and last lines of a table are not always what they seem: a header may be data, and a row
// may be units, the rest of the header or a total.
import { isNumber } from "@mcp-sluice/internal/json";
import { type DecimalMark, typeColumn } from "@mcp-sluice/internal/cells";

const SAMPLE_ROWS = 200;
const MAX_QUOTED_LENGTH = 200;
const TOTAL =
  /^\W*(?:grand )?(?:totals?|totale|totaal|sum|all|summe|suma|gesamt|итого|合计|合計)(?!\p{L})/iu;
const SUBTOTAL = /^\W*sub-?\s?total/i;
const UNIT = /^(?:[([].*[)\]]|[^\s]{1,3}|\S*[/%°\p{Sc}]\S*)$/u;
const YEAR = /^(?:19|20)\d\d$/;

export interface Table {
  names: string[];
  columns: string[][];
}

type Mark = DecimalMark | "unknown";

/** Changes the table, and says how. `headerLine` is given if the header may be a row of data. */
export function settleEdges(table: Table, mark: Mark, headerLine?: number): string[] {
  const total = takeTotal(table, mark);
  const top =
    takeSecondHeader(table) ?? (headerLine ? takeHeaderAsRow(table, headerLine) : undefined);
  return [top, total].filter((note) => note !== undefined);
}

function typeOf(cells: string[]): string {
  const { type, doubt: doubtOf } = typeColumn(cells.slice(0, SAMPLE_ROWS));
  const doubt = doubtOf?.();
  return doubt && !doubt.sortsAsText && cells.every((cell) => !/\p{L}/u.test(cell))
    ? "number"
    : type;
}

function takeHeaderAsRow(table: Table, line: number): string | undefined {
  const { names, columns } = table;
  const types = columns.map(typeOf);
  const typed = names.filter((_, index) => types[index] !== "text");
  const fitsBelow = (name: string, index: number): boolean =>
    types[index] === "text" ||
    typeOf([name, ...(columns[index] ?? []).slice(0, SAMPLE_ROWS)]) !== "text";
  // Years and the places 0, 1, 2 are usual names for columns of numbers.
  const areNames =
    typed.every(
      (name, index) =>
        name === "" ||
        (YEAR.test(name) && !isYears(columns[names.indexOf(name)])) ||
        (typed.length > 1 && Number(name) - Number(typed[0]) === index),
    ) || names.some((name, index) => types[index] === "number" && typeOf([name]) === "date");
  const comesAgain = names.every((name, index) => index === 0 || columns[index]?.includes(name));
  const isRow =
    typed.length > 0 ? names.every(fitsBelow) && !areNames : comesAgain && names.length > 1;
  if (!isRow) {
    const mayBeRow =
      columns.every((cells) => !/\d/.test(cells[0] ?? "")) ||
      names.some((name) => /^[-\d.:]+$|\d:\d\d/.test(name));
    return mayBeRow
      ? `Line ${line} was taken for the header, so it is not among the rows.`
      : undefined;
  }
  columns.forEach((cells, index) => cells.unshift(names[index] ?? ""));
  table.names = names.map(() => "");
  return `Line ${line} is data like the rest, so the columns are named "column 1" and so on.`;
}

function isYears(cells: string[] = []): boolean {
  return cells.every((cell) => YEAR.test(cell));
}

function takeSecondHeader(table: Table): string | undefined {
  const { names, columns } = table;
  const row = columns.map(([cell = ""]) => cell.trim());
  const below = columns.map((cells) => cells.slice(1, SAMPLE_ROWS));
  const counted = row.flatMap((_, index) => (typeOf(below[index] ?? []) === "number" ? index : []));
  const isWord = (index: number): boolean => {
    const cell = row[index] ?? "";
    return (
      !/^\W*\d/.test(cell) &&
      typeColumn([cell, "1"]).type === "text" &&
      !columns[index]?.includes(cell, 1)
    );
  };
  const words = counted.filter(isWord).length;
  const filled = row.filter(Boolean);
  const fitsNoNumber = counted.length > 0 && counted.every((index) => !row[index] || isWord(index));
  // One row that says "pending" in place of its amounts is data, and has a name as the others do.
  const isNameless = row[0] === "" || row[0] === names[0] || (counted.includes(0) && words > 1);
  const areUnits = counted.every((index) => !row[index] || UNIT.test(row[index]));
  const isUnits =
    words > 0 && (isNameless || (areUnits && new Set(counted.map((index) => row[index])).size > 1));
  // Survey tools write one word, such as "Response", under every question.
  const isOneWord = row[0] === "" && filled.length > 2 && new Set(filled).size === 1 && isWord(1);
  if (!fitsNoNumber || !(isUnits || isOneWord)) return undefined;

  for (const cells of columns) cells.shift();
  if (new Set(names).size === names.length && !names.includes("", 1)) {
    return `The line below the header is not a row: ${quote(row)}.`;
  }
  // A name that spans several columns is written over the first of them, or over each.
  let over = "";
  table.names = names.map((name, index) => {
    over = name || over;
    const isAlone =
      name !== "" && names[index + 1] !== "" && names.indexOf(name) === names.lastIndexOf(name);
    return isAlone ? name : `${over} ${row[index]}`.trim();
  });
  return "The header has two lines, which were joined.";
}

function takeTotal({ columns }: Table, mark: Mark): string | undefined {
  const row = columns.map((cells) => cells.at(-1) ?? "");
  const label = row.find((cell) => TOTAL.test(cell));
  // Without a label, it is the only row that has no name.
  const [names = []] = columns;
  const isNameless =
    names.length > 2 && columns.length > 1 && names.indexOf("") === names.length - 1;
  if (!(label ?? isNameless) || names.length < 2) return undefined;
  const isSubtotal = names.map((_, place) =>
    SUBTOTAL.test(columns[Math.max(0, row.indexOf(label ?? ""))]?.[place] ?? ""),
  );
  const sumsTheRest = (cells: string[]): boolean => {
    const { type, values } = typeColumn(cells, mark);
    const last = values.at(-1) ?? null;
    if (type !== "number" || !isNumber(last)) return false;
    const terms = values.slice(0, -1).filter((_, place) => !isSubtotal[place]);
    const sum = terms.reduce<number>((sofar, value) => sofar + Number(value), 0);
    // The rows may have been rounded after the total was taken.
    const decimals = String(last).split(".")[1]?.length;
    const rounding = decimals ? terms.length / 2 / 10 ** decimals : 0;
    return sum !== 0 && Math.abs(sum - Number(last)) <= Math.abs(sum) / 1000 + rounding;
  };
  if (!columns.some(sumsTheRest)) {
    if (!label) return undefined;
    return `The last row says ${JSON.stringify(label)} but is not the sum of the others, so it is among the rows.`;
  }
  columns.forEach((cells, index) => {
    columns[index] = cells.slice(0, -1).filter((_, place) => !isSubtotal[place]);
  });
  const others = isSubtotal.includes(true) ? " Nor are the subtotals." : "";
  return `The last line sums the others, so it is not among the rows: ${quote(row)}.${others}`;
}

function quote(row: string[]): string {
  return JSON.stringify(row.join(", ").slice(0, MAX_QUOTED_LENGTH).toWellFormed());
}
