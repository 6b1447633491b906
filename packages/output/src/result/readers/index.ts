// The ways in which a text can be read as data.
import type { ReaderName } from "../../contract/params.js";
import { readDelimited } from "./delimited.js";
import { readHtml } from "./html.js";
import { findJson, readJsonLines } from "./json.js";
import { readLog } from "./log.js";
import { findPython } from "./python.js";
import type { Reader } from "./reader.js";
import { readTable } from "./table.js";
import { readToml } from "./toml.js";
import { readXml } from "./xml.js";
import { readYaml } from "./yaml.js";

export const READERS: Record<ReaderName, Reader> = {
  json: { label: "JSON", read: findJson },
  jsonl: {
    label: "JSONL",
    read: (text, isNamed) => (isNamed ? findJson(text, true, readJsonLines) : {}),
  },
  python: { label: "Python literals", read: findPython },
  html: { label: "HTML", read: readHtml },
  xml: { label: "XML", read: readXml },
  toml: { label: "TOML", read: readToml },
  table: { label: "a table", read: readTable },
  tsv: { label: "TSV", read: (text, isNamed) => readDelimited(text, isNamed, ["\t"]) },
  csv: {
    label: "CSV",
    read: (text, isNamed) => readDelimited(text, isNamed, [",", ";", "\t", "|"]),
  },
  yaml: { label: "YAML", read: readYaml },
  log: { label: "a log", read: readLog },
};
