import { basename } from "node:path";
import { confine } from "@mcp-sluice/internal/fs";
import type { Config } from "../config.js";
import { exists, filesUnder } from "../files.js";

type Access = "read" | "write";

export function roadmapPath({ root, bank }: Config, access: Access): Promise<string> {
  return confine(root, bank.roadmap, access);
}

/** The real path of a memory-bank file. The roadmap goes by its name, wherever it is kept. */
export async function bankPath(config: Config, file: string, access: Access): Promise<string> {
  const { root, bank } = config;
  if (file === basename(bank.roadmap)) return roadmapPath(config, access);
  const folder = await confine(root, bank.folder, access);
  return confine(root, await confine(folder, file, access), access);
}

/** The real paths of all that the memory bank holds, the roadmap included. */
export async function bankFiles(config: Config): Promise<string[]> {
  const files = await filesUnder(await confine(config.root, config.bank.folder, "read"));
  const roadmap = await roadmapPath(config, "read");
  return files.includes(roadmap) || !(await exists(roadmap)) ? files : [...files, roadmap];
}
