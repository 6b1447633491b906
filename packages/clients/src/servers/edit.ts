// Puts the proxy before each server of one settings file, or takes it away.
import { isDeepStrictEqual } from "node:util";
import { READ_TOOL_NAME } from "@mcp-sluice/internal/mcp";
import { applyEdits, type Edit } from "jsonc-parser";
import type { Client } from "../clients.js";
import { type Launcher, NOT_ON_PATH } from "../launcher.js";
import { type Kept, markOf, setKept } from "../record.js";
import type { Document, Path, Place } from "../settings/document.js";
import { addAfter, append, remove, replace, replaceFirst } from "../settings/edits.js";
import type { Change, Step } from "../step.js";
import { type Server, serversIn } from "./entries.js";
import { headOf, reasonToLeave, wrappingOf } from "./wrapping.js";

type Outcome = Omit<Step, "name" | "project"> & { edits?: Edit[] };

const leave = (detail: string): Outcome => ({ action: "leave", detail });

export function wrapServers(
  document: Document,
  client: Client,
  launcher: Launcher | undefined,
  kept: Kept,
): Change {
  return changeEach(document, client, (server) => {
    const { name, words: before, env } = server;
    const wrapping = wrappingOf(before);
    const reason = wrapping ? undefined : reasonToLeave(server);
    if (reason) return leave(reason);
    if (!launcher) return leave(NOT_ON_PATH);
    if (launcher.isShared && env.PATH !== undefined) {
      return leave("Git tracks this file, and the server's own PATH may not lead to sluice.");
    }

    const head = headOf(launcher, name);
    if (wrapping) {
      const isLabelled = wrapping.options.includes("--label");
      const start = isLabelled ? [...launcher.words, "proxy"] : head;
      const after = [...start, ...before.slice(wrapping.headLength)];
      if (isDeepStrictEqual(before, after)) return leave("It is wrapped already.");
      const edits = replaceWords(document, server, wrapping.headLength, start, kept);
      return { action: "update", before, after, edits };
    }
    setKept(kept, [...server.path, "args"], isDeepStrictEqual(server.entry.args, []));
    const allowing = allowReading(document, server, client, kept);
    return {
      action: "wrap",
      before,
      after: [...head, "--", ...before],
      ...(allowing.length > 0 && { detail: `${READ_TOOL_NAME} is added to ${client.allowList}.` }),
      edits: [...replaceWords(document, server, 0, [...head, "--"], kept), ...allowing],
    };
  });
}

export function unwrapServers(document: Document, client: Client, kept: Kept): Change {
  return changeEach(document, client, (server) => {
    const wrapping = wrappingOf(server.words);
    if (!wrapping) return undefined;
    if (wrapping.options.length > 0) {
      // An option such as --exclude is a protection, which must not go in silence.
      return leave("Its proxy has options of yours. Remove them, and unwrap again.");
    }
    const edits = [
      ...replaceWords(document, server, wrapping.headLength + 1, [], kept),
      ...disallowReading(document, server, client, kept),
    ];
    return { action: "unwrap", before: server.words, after: wrapping.command, edits };
  });
}

function changeEach(
  document: Document,
  client: Client,
  decide: (server: Server) => Outcome | undefined,
): Change {
  const steps: Step[] = [];
  const allEdits: Edit[] = [];
  for (const server of serversIn(document, client)) {
    const outcome = decide(server);
    if (!outcome) continue;
    const { edits = [], ...step } = outcome;
    steps.push({ name: server.name, project: server.project, ...step });
    allEdits.push(...edits);
  }
  return { text: applyEdits(document.text, allEdits), steps };
}

/** Replaces the first `count` words of a server's command. The others keep their very spelling. */
function replaceWords(
  document: Document,
  { path, entry }: Server,
  count: number,
  words: string[],
  kept: Kept,
): Edit[] {
  const { text } = document;
  const [command, args] = ["command", "args"].map((key) => document.find([...path, key]));
  if (!command) return [];
  // A JSON string is also a TOML string.
  const added = words.map((word) => JSON.stringify(word));
  if (Array.isArray(entry.command)) return replaceFirst(text, command, count, added);

  const firstToStay = args?.children[count - 1] ?? command.value;
  const [program, ...rest] = [...added, text.slice(firstToStay.start, firstToStay.end)];
  const newCommand = replace(command.value, program);
  if (!args) return [newCommand, addAfter(text, command, "args", `[${rest.join(", ")}]`)];
  const isEmptied = rest.length === 0 && args.children.length === count;
  return isEmptied && !kept.has(markOf([...path, "args"]))
    ? [newCommand, ...remove(text, args)]
    : [newCommand, ...replaceFirst(text, args, count, rest)];
}

/** A list of the only tools to show would hide `read_result`, and with it all that was cut. */
function allowReading(document: Document, server: Server, client: Client, kept: Kept): Edit[] {
  const { path, tools, list } = allowListOf(document, server, client);
  setKept(kept, path, tools.includes(READ_TOOL_NAME));
  if (!list || tools.length === 0 || tools.includes(READ_TOOL_NAME)) return [];
  return [append(document.text, list, JSON.stringify(READ_TOOL_NAME))];
}

function disallowReading(document: Document, server: Server, client: Client, kept: Kept): Edit[] {
  const { path, tools, list } = allowListOf(document, server, client);
  const entry = list?.children[tools.indexOf(READ_TOOL_NAME)];
  if (!entry || kept.has(markOf(path))) return [];
  return remove(document.text, { entry, siblings: list.children });
}

function allowListOf(
  document: Document,
  server: Server,
  { allowList = "" }: Client,
): { path: Path; tools: unknown[]; list: Place | undefined } {
  const [path, tools] = [[...server.path, allowList], server.entry[allowList]];
  return { path, tools: Array.isArray(tools) ? tools : [], list: document.find(path) };
}
