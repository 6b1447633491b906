import { join } from "node:path";
import { type ListedFile, listTranscripts, noteUnreadable, type Unreadable } from "./listing.js";
import { identifyProject } from "./project.js";
import { followTranscript, type Reading, type Refresh } from "./transcript.js";

/** A transcript of the project, read to its end. */
export interface Source {
  file: ListedFile;
  sessionId: string;
  reading: Reading;
}

/** The project's files as one call finds them. */
export interface Survey {
  root: string;
  projectsDir: string;
  /** Most recently written first. Some may prove to be another project's. */
  files: ListedFile[];
  unreadable: Unreadable;
  /** Undefined if the file is gone, unreadable or another project's. */
  load(file: ListedFile): Promise<Source | undefined>;
  /** A session's own transcript, without its subagents. */
  loadSession(id: string): Promise<Source | undefined>;
}

/** Lists the files for each call, and remembers between calls what was read of them. */
export function createTranscriptFinder(
  root: string,
  configDir: string,
): (signal: AbortSignal) => Promise<Survey> {
  const projectsDir = join(configDir, "projects");
  let followed = new Map<string, Refresh>();

  return async (signal) => {
    signal.throwIfAborted();
    const project = await identifyProject(root);
    const unreadable: Unreadable = new Map();
    const files = await listTranscripts(projectsDir, project, { unreadable, signal });
    // Built anew, so that a file that vanished is forgotten.
    followed = new Map(
      files.map(({ path }) => [path, followed.get(path) ?? followTranscript(path)]),
    );
    const sessions = new Map(
      files.filter((file) => !file.subagent).map((file) => [file.sessionId, file]),
    );

    async function read({ path, stats }: ListedFile): Promise<Reading | undefined> {
      try {
        return await followed.get(path)?.(stats, signal);
      } catch (error) {
        noteUnreadable(path, error, unreadable);
        return undefined;
      }
    }

    async function load(file: ListedFile): Promise<Source | undefined> {
      const reading = await read(file);
      if (!reading) return undefined;
      const sessionId = file.sessionId ?? reading.index.namedSession ?? "unknown";
      // A subagent may work anywhere, so it goes with its session.
      const parent = file.subagent ? sessions.get(sessionId) : undefined;
      const parentCwds = (parent && (await read(parent)))?.index.cwds ?? [];
      const isOurs = project.owns([...parentCwds, ...reading.index.cwds]);
      return isOurs ? { file, sessionId, reading } : undefined;
    }

    async function loadSession(id: string): Promise<Source | undefined> {
      const file = sessions.get(id) ?? sessions.get(id.toLowerCase());
      return file && load(file);
    }

    return { root: project.root, projectsDir, files, unreadable, load, loadSession };
  };
}
