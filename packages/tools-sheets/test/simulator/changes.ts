// The requests of `batchUpdate`, each as the description of its schema in Google's discovery
// document has it. `newId` gives the ids that Google would choose.
import { cellAt, cellsIn, demand, edgesOf, gridIn, sheetIn, update } from "./grid.js";

const RULE_FORMATS = /^(?:backgroundColorStyle|bold|italic|strikethrough|foregroundColorStyle)$/;
const FOR_VALIDATION_ONLY = ["ONE_OF_LIST", "ONE_OF_RANGE", "BOOLEAN"];

export function addSheet(book, sheet, properties) {
  const { title, index = book.sheets.length } = properties;
  demand(
    book.sheets.every((other) => other.properties.title !== title),
    `A sheet with the name "${title}" already exists.`,
  );
  const copy = structuredClone({ ...sheet, properties: { ...sheet.properties, ...properties } });
  book.sheets.splice(index, 0, copy);
  for (const [place, each] of book.sheets.entries()) each.properties.index = place;
  return copy.properties;
}

function checkRule({ ranges, booleanRule: { condition, format } }) {
  const { textFormat = {}, ...rest } = format;
  demand(new Set(ranges.map(({ sheetId }) => sheetId)).size === 1, "A rule has one sheet.");
  demand(!FOR_VALIDATION_ONLY.includes(condition.type), "The condition is for validation.");
  for (const name of Object.keys({ ...textFormat, ...rest })) {
    demand(RULE_FORMATS.test(name), `A conditional format cannot set ${name}.`);
  }
}

function checkChart({ basicChart, pieChart }) {
  demand(Boolean(basicChart) !== Boolean(pieChart), "A chart is of exactly one kind.");
  const series = basicChart?.series ?? [pieChart];
  const domains = basicChart?.domains ?? [pieChart];
  demand(domains.length === 1, "Only a single domain is supported.");
  const minorAxes = basicChart?.chartType === "BAR" ? ["BOTTOM_AXIS"] : ["LEFT_AXIS", "RIGHT_AXIS"];
  for (const { targetAxis = minorAxes[0] } of series) {
    demand(minorAxes.includes(targetAxis), `${targetAxis} is no minor axis of this chart.`);
  }
  for (const { sourceRange } of [domains[0].domain, ...series.map((each) => each.series)]) {
    for (const { startColumnIndex = 0, endColumnIndex } of sourceRange.sources) {
      demand(endColumnIndex - startColumnIndex === 1, "A source must be one column wide.");
    }
  }
}

/** A thing in one of the sheets' lists, and a way to take it out of that list. */
function find(book, list, key, id) {
  const sheet = book.sheets.find((each) => each[list].some((item) => item[key] === id));
  const items = demand(sheet, `Nothing in ${list} has the id ${id}.`)[list];
  const index = items.findIndex((item) => item[key] === id);
  return { item: items[index], remove: () => void items.splice(index, 1) };
}

function ruleList(book, sheetId, index) {
  const rules = gridIn(book, sheetId).conditionalFormats;
  demand(index < rules.length, `There is no conditional format at index ${index}.`);
  return rules;
}

function metadataFor(book, { developerMetadataLookup: { metadataKey, locationType } }) {
  demand(locationType === "SPREADSHEET", "Only the spreadsheet's own metadata is simulated.");
  return book.developerMetadata.filter((entry) => entry.metadataKey === metadataKey);
}

function move(list, { startIndex, endIndex }, destination) {
  list.length = Math.max(list.length, endIndex, destination);
  const moved = list.splice(startIndex, endIndex - startIndex);
  // The destination counts the lines as they were before the move.
  list.splice(destination > startIndex ? destination - moved.length : destination, 0, ...moved);
}

export const CHANGES = {
  duplicateSheet(book, { sourceSheetId, insertSheetIndex, newSheetName }, newId) {
    const source = sheetIn(book, sourceSheetId);
    const title = newSheetName || `Copy of ${source.properties.title}`;
    const properties = { sheetId: newId(), title, index: insertSheetIndex ?? 0 };
    return { properties: addSheet(book, source, properties) };
  },

  findReplace(book, { find: wanted, replacement, range, allSheets, ...options }) {
    demand(Boolean(range) !== Boolean(allSheets), "Give exactly one scope.");
    demand(!options.searchByRegex && !options.includeFormulas, "That is not simulated.");
    const grids = book.sheets.filter(({ properties }) => properties.sheetType === "GRID");
    const ranges = range ? [range] : grids.map(({ properties: { sheetId } }) => ({ sheetId }));
    const literal = wanted.replace(/\W/g, "\\$&");
    const pattern = new RegExp(
      options.matchEntireCell ? `^${literal}$` : literal,
      options.matchCase ? "g" : "gi",
    );
    const counts = { valuesChanged: 0, occurrencesChanged: 0 };
    for (const { cell } of ranges.flatMap((each) => [...cellsIn(book, each)])) {
      const text = cell.userEnteredValue?.stringValue;
      const found = text?.match(pattern);
      if (!found) continue;
      cell.userEnteredValue.stringValue = text.replace(pattern, () => replacement);
      counts.valuesChanged++;
      counts.occurrencesChanged += found.length;
    }
    return counts;
  },

  repeatCell(book, { range, cell: given, fields }) {
    for (const { cell } of cellsIn(book, range)) update(cell, given, fields);
  },

  updateCells(book, { range, start, rows = [], fields }) {
    demand(Boolean(range) !== Boolean(start), "Give exactly one of range and start.");
    const { startRowIndex: top = 0, startColumnIndex: left = 0 } = range ?? {};
    for (const { cell, row, column } of range ? cellsIn(book, range) : []) {
      update(cell, rows[row - top]?.values[column - left], fields);
    }
    for (const [down, { values }] of start ? rows.entries() : []) {
      for (const [across, given] of values.entries()) {
        const sheet = gridIn(book, start.sheetId);
        update(cellAt(sheet, start.rowIndex + down, start.columnIndex + across), given, fields);
      }
    }
  },

  updateBorders(book, { range, ...given }) {
    const edges = edgesOf(gridIn(book, range.sheetId), range);
    for (const { cell, row, column } of cellsIn(book, range)) {
      const borders = {
        top: row === edges.top ? given.top : given.innerHorizontal,
        bottom: row === edges.bottom - 1 ? given.bottom : given.innerHorizontal,
        left: column === edges.left ? given.left : given.innerVertical,
        right: column === edges.right - 1 ? given.right : given.innerVertical,
      };
      for (const [side, border] of Object.entries(borders).filter(([, each]) => each)) {
        const kept = border.style === "NONE" ? {} : { [side]: border };
        update(cell, { userEnteredFormat: { borders: kept } }, `userEnteredFormat.borders.${side}`);
      }
    }
  },

  appendDimension(book, { sheetId, dimension, length }) {
    const size = { ROWS: "rowCount", COLUMNS: "columnCount" }[dimension];
    gridIn(book, sheetId).properties.gridProperties[size] += length;
  },

  moveDimension(book, { source, destinationIndex }) {
    const { cells } = gridIn(book, source.sheetId);
    const lists = source.dimension === "ROWS" ? [cells] : cells.filter(Boolean);
    for (const list of lists) move(list, source, destinationIndex);
  },

  updateDimensionProperties(book, { range, properties, fields }) {
    const lines = gridIn(book, range.sheetId).lines[range.dimension];
    for (let index = range.startIndex; index < range.endIndex; index++) {
      update((lines[index] ??= {}), properties, fields);
    }
  },

  addConditionalFormatRule(book, { rule, index }) {
    checkRule(rule);
    gridIn(book, rule.ranges[0].sheetId).conditionalFormats.splice(index, 0, rule);
  },

  updateConditionalFormatRule(book, { rule, index }) {
    checkRule(rule);
    ruleList(book, rule.ranges[0].sheetId, index)[index] = rule;
  },

  deleteConditionalFormatRule(book, { sheetId, index }) {
    ruleList(book, sheetId, index).splice(index, 1);
  },

  setDataValidation(book, { range, rule }) {
    demand(
      !rule?.condition.values.some(({ relativeDate }) => relativeDate),
      "Relative dates are not supported in data validation.",
    );
    for (const { cell } of cellsIn(book, range)) cell.dataValidation = rule;
  },

  addChart(book, { chart }, newId) {
    checkChart(chart.spec);
    const overlayPosition = {
      widthPixels: 600,
      heightPixels: 371,
      ...chart.position.overlayPosition,
    };
    const added = { ...chart, chartId: newId(), position: { overlayPosition } };
    gridIn(book, overlayPosition.anchorCell.sheetId).charts.push(added);
    return { chart: added };
  },

  updateChartSpec(book, { chartId, spec }) {
    checkChart(spec);
    find(book, "charts", "chartId", chartId).item.spec = spec;
  },

  updateEmbeddedObjectPosition(book, { objectId, newPosition, fields }) {
    const { item, remove } = find(book, "charts", "chartId", objectId);
    update(item.position.overlayPosition, newPosition.overlayPosition, fields);
    remove();
    gridIn(book, item.position.overlayPosition.anchorCell.sheetId).charts.push(item);
  },

  deleteEmbeddedObject: (book, { objectId }) => find(book, "charts", "chartId", objectId).remove(),

  addFilterView(book, { filter }, newId) {
    const added = { ...filter, filterViewId: newId() };
    gridIn(book, filter.range.sheetId).filterViews.push(added);
    return { filter: added };
  },

  deleteFilterView: (book, { filterId }) =>
    find(book, "filterViews", "filterViewId", filterId).remove(),

  // A key may occur any number of times, so this never replaces an entry.
  createDeveloperMetadata(book, { developerMetadata }, newId) {
    demand(developerMetadata.visibility && developerMetadata.location, "A field is missing.");
    book.developerMetadata.push({ ...developerMetadata, metadataId: newId() });
  },

  updateDeveloperMetadata(book, { dataFilters, developerMetadata, fields }) {
    for (const entry of dataFilters.flatMap((filter) => metadataFor(book, filter))) {
      update(entry, developerMetadata, fields);
    }
  },

  deleteDeveloperMetadata(book, { dataFilter }) {
    const deleted = metadataFor(book, dataFilter);
    book.developerMetadata = book.developerMetadata.filter((entry) => !deleted.includes(entry));
  },
};
