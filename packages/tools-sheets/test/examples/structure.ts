import { grid, OTHER } from "../support/workbook.js";

const plain = { type: "grid", frozen_rows: 0, frozen_columns: 0, hidden: false };
const sheets = [
  { ...plain, id: 0, title: "Sales", index: 0, rows: 100, columns: 6, frozen_rows: 1 },
  { ...plain, id: 7, title: "Bob's list", index: 1, rows: 20, columns: 4 },
];
const added = { ...plain, id: 8, title: "New", index: 2, rows: 5, columns: 2 };
const url = "https://docs.google.com/spreadsheets/d/book1/edit";
const book = {
  id: "book1",
  title: "Budget",
  url,
  locale: "en_GB",
  time_zone: "Europe/London",
  sheets,
  named_ranges: ["Units"],
};

const rows = { sheetId: 0, dimension: "ROWS", startIndex: 1, endIndex: 3 };
const columns = { sheetId: 7, dimension: "COLUMNS", startIndex: 1, endIndex: 2 };
const [ROWS, COLUMNS] = [{ range: "2:3" }, { range: `${OTHER}!B:B` }];
const hidden = (range, hiddenByUser) => ({
  change: {
    updateDimensionProperties: { range, properties: { hiddenByUser }, fields: "hiddenByUser" },
  },
});
const lookup = { developerMetadataLookup: { metadataKey: "owner", locationType: "SPREADSHEET" } };

export const STRUCTURE = [
  ["spreadsheet.get", { spreadsheet: url }, { gives: book }],
  [
    "spreadsheet.batch_get",
    { spreadsheet: null, spreadsheets: ["book1", url] },
    { gives: [book, book] },
  ],
  [
    "spreadsheet.get_url",
    { spreadsheet: `${url}#gid=7`, range: "B2:C3" },
    { gives: { url: `${url}#gid=7&range=B2:C3` } },
  ],
  [
    "spreadsheet.update_properties",
    { locale: "de_DE", time_zone: "Europe/Berlin" },
    {
      change: {
        updateSpreadsheetProperties: {
          properties: { locale: "de_DE", timeZone: "Europe/Berlin" },
          fields: "locale,timeZone",
        },
      },
    },
  ],

  ["sheet.list", {}, { gives: sheets }],
  ["sheet.get", { sheet: 7 }, { gives: sheets[1] }],
  [
    "sheet.add",
    { title: "New", rows: 5 },
    {
      change: {
        addSheet: {
          properties: { title: "New", gridProperties: { rowCount: 5, columnCount: 26 } },
        },
      },
      gives: added,
    },
  ],
  [
    "sheet.update",
    { sheet: "Sales", index: 1, gridlines: false },
    {
      change: {
        updateSheetProperties: {
          properties: { sheetId: 0, index: 2, gridProperties: { hideGridlines: true } },
          fields: "index,gridProperties.hideGridlines",
        },
      },
    },
  ],
  [
    "sheet.duplicate",
    { sheet: "Sales", title: "New" },
    {
      change: { duplicateSheet: { sourceSheetId: 0, insertSheetIndex: 1, newSheetName: "New" } },
      gives: added,
    },
  ],
  [
    "sheet.copy_to",
    { sheet: "bob's list", to: "book2" },
    {
      sends: [
        "POST /v4/spreadsheets/book1/sheets/7:copyTo",
        {},
        { destinationSpreadsheetId: "book2" },
      ],
      gives: added,
    },
  ],
  ["sheet.delete", { sheet: "Bob's list" }, { change: { deleteSheet: { sheetId: 7 } } }],

  [
    "dimensions.insert",
    ROWS,
    { change: { insertDimension: { range: rows, inheritFromBefore: false } } },
  ],
  [
    "dimensions.insert",
    { range: `${OTHER}!E:E` },
    {
      change: {
        insertDimension: {
          range: { ...columns, startIndex: 4, endIndex: 5 },
          inheritFromBefore: true,
        },
      },
    },
  ],
  [
    "dimensions.append",
    { sheet: "Sales", dimension: "rows", count: 9 },
    { change: { appendDimension: { sheetId: 0, dimension: "ROWS", length: 9 } } },
  ],
  ["dimensions.delete", COLUMNS, { change: { deleteDimension: { range: columns } } }],
  [
    "dimensions.move",
    { ...ROWS, before: 5 },
    { change: { moveDimension: { source: rows, destinationIndex: 4 } } },
  ],
  [
    "dimensions.move",
    { ...COLUMNS, before: "d" },
    { change: { moveDimension: { source: columns, destinationIndex: 3 } } },
  ],
  [
    "dimensions.resize",
    { ...COLUMNS, pixels: 80 },
    {
      change: {
        updateDimensionProperties: {
          range: columns,
          properties: { pixelSize: 80 },
          fields: "pixelSize",
        },
      },
    },
  ],
  ["dimensions.hide", ROWS, hidden(rows, true)],
  ["dimensions.show", COLUMNS, hidden(columns, false)],
  ["dimensions.group", ROWS, { change: { addDimensionGroup: { range: rows } } }],
  ["dimensions.ungroup", COLUMNS, { change: { deleteDimensionGroup: { range: columns } } }],
  [
    "dimensions.freeze",
    { sheet: "Sales", rows: 0 },
    {
      change: {
        updateSheetProperties: {
          properties: { sheetId: 0, gridProperties: { frozenRowCount: 0 } },
          fields: "gridProperties.frozenRowCount",
        },
      },
    },
  ],

  ["advanced.list_named_ranges", {}, { gives: [{ name: "Units", range: "'Sales'!B2:B5" }] }],
  [
    "advanced.add_named_range",
    { name: "Prices", range: "C2:C" },
    { change: { addNamedRange: { namedRange: { name: "Prices", range: grid([1], [2, 3], 0) } } } },
  ],
  [
    "advanced.update_named_range",
    { name: "Units", new_name: "Sold" },
    {
      change: {
        updateNamedRange: { namedRange: { namedRangeId: "n1", name: "Sold" }, fields: "name" },
      },
    },
  ],
  [
    "advanced.delete_named_range",
    { name: "Units" },
    { change: { deleteNamedRange: { namedRangeId: "n1" } } },
  ],
  [
    "advanced.list_protected_ranges",
    {},
    {
      gives: [
        {
          protection_id: 31,
          range: "'Sales'",
          unprotected: [],
          warning_only: false,
          can_edit: false,
          editors: ["ann@example.com"],
          groups: [],
          domain_can_edit: false,
        },
      ],
    },
  ],
  [
    "advanced.add_protected_range",
    { range: OTHER, warning_only: true },
    {
      change: {
        addProtectedRange: { protectedRange: { range: { sheetId: 7 }, warningOnly: true } },
      },
      gives: { protection_id: 32 },
    },
  ],
  [
    "advanced.add_protected_range",
    { range: OTHER, description: "Mine" },
    {
      change: {
        addProtectedRange: {
          protectedRange: { range: { sheetId: 7 }, description: "Mine", editors: { users: [] } },
        },
      },
    },
  ],
  [
    "advanced.add_protected_range",
    { range: OTHER, editors: ["ann@example.com"] },
    {
      change: {
        addProtectedRange: {
          protectedRange: {
            range: { sheetId: 7 },
            editors: { users: ["ann@example.com", "robot@example.com"] },
          },
        },
      },
    },
  ],
  [
    "advanced.delete_protected_range",
    { protection_id: 31 },
    { change: { deleteProtectedRange: { protectedRangeId: 31 } } },
  ],
  ["advanced.get_metadata", {}, { gives: [{ key: "owner", value: "finance" }] }],
  [
    "advanced.set_metadata",
    { key: "k", value: "v" },
    {
      change: {
        createDeveloperMetadata: {
          developerMetadata: {
            metadataKey: "k",
            metadataValue: "v",
            location: { spreadsheet: true },
            visibility: "DOCUMENT",
          },
        },
      },
    },
  ],
  [
    "advanced.set_metadata",
    { key: "owner", value: "v" },
    {
      change: {
        updateDeveloperMetadata: {
          dataFilters: [lookup],
          developerMetadata: { metadataValue: "v" },
          fields: "metadataValue",
        },
      },
    },
  ],
  [
    "advanced.delete_metadata",
    { key: "owner" },
    { change: { deleteDeveloperMetadata: { dataFilter: lookup } } },
  ],
];
