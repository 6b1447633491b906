import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { decodeForDisplay } from "@mcp-sluice/internal/fs";
import { fieldsOf, tryParse } from "@mcp-sluice/internal/json";
import { type Area, covers } from "../../reader/selection/area.js";
import { stringOf } from "../../reader/files/records.js";
import type { Agent, ListedFile, Walk } from "../agent.js";
import { createIndexer } from "./indexer.js";
import { blocksOfMessage } from "./messages.js";

/** `home` stands for the home folder, as `GEMINI_CLI_HOME` does. */
export function geminiCli(home: string): Agent {
  const own = join(home, ".gemini");
  // A transcript does not hold its working directory, which the listing finds.
  const cwds = new Map<string, string | undefined>();

  async function list(area: Area, walk: Walk): Promise<ListedFile[]> {
    const files: ListedFile[] = [];
    for (const [folder, cwd] of await projectFolders(own, area, walk)) {
      if (!covers(area, cwd)) continue;
      const chats = join(own, "tmp", folder, "chats");
      for (const path of walk.filesBelow(chats).filter((name) => /\.jsonl?$/.test(name))) {
        cwds.set(path, cwd);
        const file = walk.find(agent, path);
        const glance = file && (await walk.glance(file));
        if (!file || !glance) continue;
        // A subagent's file lies in a folder that is named after its session.
        const parent = dirname(path) === chats ? undefined : basename(dirname(path));
        const subagent = glance.subagent || parent !== undefined;
        files.push({ ...file, subagent, sessionId: parent ?? glance.ownId });
      }
    }
    return files;
  }

  const agent: Agent = {
    name: "gemini-cli",
    folders: [join(own, "tmp")],
    list,
    indexer: (index) => createIndexer(index, cwds.get(index.path)),
    blocksOf: blocksOfMessage,
    idOf: (record) => stringOf(record.id),
  };
  return agent;
}

/** Each folder with its project's path. Older ones are named by a hash, which only a known path can match. */
async function projectFolders(
  own: string,
  area: Area,
  walk: Walk,
): Promise<[folder: string, cwd: string | undefined][]> {
  const folders = walk.entriesOf(join(own, "tmp")).map(({ name }) => name);
  if (folders.length === 0) return [];
  const { projects } = fieldsOf(tryParse(await textOf(join(own, "projects.json"))));
  const paths = new Map(Object.entries(fieldsOf(projects)).map(([path, name]) => [name, path]));
  for (const folder of folders) {
    const path = await textOf(join(own, "tmp", folder, ".project_root"));
    if (path !== "") paths.set(folder, path);
  }
  for (const path of new Set([...paths.values(), ...area.paths])) {
    paths.set(createHash("sha256").update(path).digest("hex"), path);
  }
  return folders.map((folder) => [folder, paths.get(folder)]);
}

function textOf(path: string): Promise<string> {
  return readFile(path).then(
    (bytes) => decodeForDisplay(bytes).trim(),
    () => "",
  );
}
