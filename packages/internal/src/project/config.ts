import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { errorMessage } from "../errors/thrown.js";
import { ToolError } from "../errors/tool-error.js";
import { openTextFile } from "../fs/text-file.js";
import { isRecord } from "../json/fields.js";
import { readJsonObject } from "../json/read.js";

const CONFIG_FILE = "sluice.config.json";
const SECTIONS = ["$schema", "commit", "memoryBank", "failures"];

export const PLANS_FOLDER = ".sluice/plans";

export type ProjectConfig = Record<string, unknown>;

/** The given folder, else `CLAUDE_PROJECT_DIR`, else the working directory. */
export function projectRoot(given?: string): string {
  return resolve(given || process.env.CLAUDE_PROJECT_DIR || ".");
}

/** `SLUICE_HOME`, or the platform's data folder. */
export function stateFolder(): string {
  const { SLUICE_HOME, LOCALAPPDATA, XDG_DATA_HOME } = process.env;
  if (SLUICE_HOME) return resolve(SLUICE_HOME);
  if (process.platform === "darwin") return join(homedir(), "Library/Application Support/sluice");
  if (process.platform === "win32") {
    return join(LOCALAPPDATA || join(homedir(), "AppData/Local"), "sluice");
  }
  return join(XDG_DATA_HOME || join(homedir(), ".local/share"), "sluice");
}

/** The project's settings, or `{}`. Each section is checked by the code that uses it. */
export async function readProjectConfig(root: string): Promise<ProjectConfig> {
  const { text } = await openTextFile(join(root, CONFIG_FILE)).catch((error: unknown) => {
    throw configError(`cannot be read: ${errorMessage(error)}`);
  });
  if (text.trim() === "") return {};
  const config = readJsonObject(text, configError);
  checkKeys(config, "", SECTIONS);
  return config;
}

/** One section, which may have only these keys. */
export function configSection(config: ProjectConfig, name: string, keys: string[]): ProjectConfig {
  const section = config[name] ?? {};
  if (!isRecord(section)) throw configError(`needs an object at "${name}"`);
  checkKeys(section, `${name}.`, keys);
  return section;
}

/** Where the memory bank and the roadmap are, relative to the root and not yet confined to it. */
export function memoryBankPaths(config: ProjectConfig): { folder: string; roadmap: string } {
  const section = configSection(config, "memoryBank", ["path", "roadmap"]);
  const pathAt = (key: string, fallback: string): string => {
    const value = section[key] ?? fallback;
    if (typeof value === "string" && value !== "") return value;
    throw configError(`needs a path at "memoryBank.${key}"`);
  };
  const folder = pathAt("path", ".sluice/memory-bank");
  return { folder, roadmap: pathAt("roadmap", `${folder}/roadmap.md`) };
}

export function configError(problem: string): ToolError {
  return new ToolError("CONFIG_ERROR", `${CONFIG_FILE} ${problem}.`, {
    suggestion: `Correct ${CONFIG_FILE}.`,
  });
}

function checkKeys(object: ProjectConfig, prefix: string, known: string[]): void {
  const unknown = Object.keys(object).find((key) => !known.includes(key));
  if (unknown === undefined) return;
  throw configError(`has the unknown key "${prefix}${unknown}"; known there: ${known.join(", ")}`);
}

/** Where the database is: at `SLUICE_DATABASE_URL`, or else in the state folder. */
export function userDatabase(): { url: string | undefined; stateDir: string } {
  return { url: process.env.SLUICE_DATABASE_URL || undefined, stateDir: stateFolder() };
}
