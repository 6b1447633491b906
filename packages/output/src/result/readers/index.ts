// The ways in which a text can be read as data.
import type { ReaderName } from "../../contract/params.js";
import { readDelimited } from "./delimited.js";
import { findJson, readJsonLines } from "./json.js";
import { findPython } from "./python.js";
import type { Reader } from "./reader.js";
import { readTable } from "./table.js";
import { readYaml } from "./yaml.js";

export const READERS: Record<ReaderName, Reader> = {
  json: { label: "JSON", read: findJson },
  jsonl: {
    label: "JSONL",
    read: (text, isNamed) => (isNamed ? findJson(text, true, readJsonLines) : {}),
  },
  python: { label: "Python literals", read: findPython },
  table: { label: "a table", read: readTable },
  tsv: { label: "TSV", read: (text, isNamed) => readDelimited(text, isNamed, ["\t"]) },
  csv: {
    label: "CSV",
    read: (text, isNamed) => readDelimited(text, isNamed, [",", ";", "\t", "|"]),
  },
  yaml: { label: "YAML", read: readYaml },
};
