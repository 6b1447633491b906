// A stand-in for Google that keeps state. It is written from the descriptions in the discovery
// documents, refuses what they forbid, and knows only what the actions without a recording need.
import { failure, WHEN } from "../support/answers.js";
import { DRIVE_ROUTES, newFile } from "./drive.js";
import { Refusal } from "./grid.js";
import { SHEETS_ROUTES } from "./sheets.js";

const ROUTES = Object.entries({ ...SHEETS_ROUTES, ...DRIVE_ROUTES });

export const SALES = [
  ["Region", "Units", "Price"],
  ["North", 1, 30],
  ["South", 2, 20],
  ["North by north", 3, 10],
];

export function newSheet(properties, values = []) {
  const toCell = (value) => ({ userEnteredValue: { [`${typeof value}Value`]: value } });
  return {
    properties: {
      sheetType: "GRID",
      gridProperties: { rowCount: 10, columnCount: 6 },
      ...properties,
    },
    cells: values.map((row) => row.map(toCell)),
    lines: { ROWS: [], COLUMNS: [] },
    charts: [],
    conditionalFormats: [],
    filterViews: [],
  };
}

const newBook = (title, sheets) => ({
  properties: { title, locale: "en_GB" },
  sheets,
  developerMetadata: [],
});

/** Two spreadsheets. The ids of whatever is added to them count up from 101. */
export function newState() {
  let lastId = 100;
  const revisions = [
    { id: "1", modifiedTime: "2025-12-01T00:00:00.000Z" },
    { id: "9", modifiedTime: WHEN, lastModifyingUser: { displayName: "Ann" } },
  ];
  return {
    books: {
      book1: newBook("Budget", [
        newSheet({ sheetId: 0, index: 0, title: "Sales" }, SALES),
        newSheet({ sheetId: 7, index: 1, title: "Plan" }, [["Region"], ["north"]]),
      ]),
      book2: newBook("Old budget", [newSheet({ sheetId: 0, index: 0, title: "Sheet1" })]),
    },
    files: [newFile("book1", "Budget", { revisions }), newFile("book2", "Old budget")],
    emails: [],
    hasTooManyDrives: false,
    newId: () => ++lastId,
  };
}

/** For the loopback server's `override`. */
export function simulate(state, request) {
  for (const [pattern, respond] of ROUTES) {
    const match = new RegExp(`^${pattern}$`).exec(`${request.method} ${request.path}`);
    if (!match) continue;
    try {
      const body = respond(state, request, ...match.slice(1));
      return body ? { body: JSON.parse(JSON.stringify(body)) } : { status: 204 };
    } catch (error) {
      if (!(error instanceof Refusal)) return failure(400, { message: error.stack });
      return failure(error.status, { message: error.message, errors: [{ reason: error.reason }] });
    }
  }
  return failure(404, { message: `${request.method} ${request.path} is not simulated.` });
}
