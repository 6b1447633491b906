import { posix } from "node:path";
import { reply } from "@mcp-sluice/kit";
import { countBy, groupBy, shareOf } from "../collections.js";
import {
  type FileAccess,
  fileAccesses,
  minutesSpanned,
  placeOf,
} from "../reader/timeline/facts.js";
import type { FileAction } from "../reader/files/file-index.js";
import { callsWhere } from "./matching.js";
import type { Query } from "./query.js";

const ACCESSES_SHOWN = 50;

type FileMeasure =
  "total_ops" | "read_count" | "edit_count" | "write_count" | "error_count" | "error_rate";

export const fileHistory: Query<{ file: string }> = async (history, args, context) => {
  const { timeline, notes } = await history.read(args, context);
  const wanted = comparable(args.file.trim());
  const byFile = groupBy(fileAccesses(timeline.calls), (access) => access.file);
  const files = [...byFile.keys()].filter((file) => isNamedBy(comparable(file), wanted));
  const accesses = files
    .flatMap((file) => byFile.get(file) ?? [])
    .sort((a, b) => b.call.turn.number - a.call.turn.number);

  const answer = {
    file: args.file,
    matched_files: files,
    total_accesses: accesses.length,
    operations: Object.fromEntries(countBy(accesses, (access) => access.action)),
    time_span_minutes: minutesSpanned(accesses.map(({ call }) => call.turn)),
    timeline: accesses.map(({ call, action, file }) => ({
      ...placeOf(call.turn),
      action,
      status: call.status,
      ...(files.length > 1 && { file }),
    })),
  };
  return reply(answer, { notes, showRows: ACCESSES_SHOWN });
};

export const fileStats: Query<{
  sort_by: FileMeasure;
  top?: number;
  where?: string;
  shown: number;
}> = async (history, { sort_by, top, shown, ...args }, context) => {
  const { calls, notes } = await callsWhere(history, args, context);
  const rows = [...groupBy(fileAccesses(calls), (access) => access.file)]
    .map(([file, accesses]) => ({
      file_path: file,
      ...measure(accesses),
      last_access: accesses[0]?.call.turn.entry.timestamp ?? null,
    }))
    .sort((a, b) => b[sort_by] - a[sort_by] || b.total_ops - a.total_ops);
  return reply(rows.slice(0, top), { notes, showRows: top ?? shown });
};

function measure(accesses: FileAccess[]): Record<FileMeasure, number> {
  const count = (action: FileAction): number =>
    accesses.filter((each) => each.action === action).length;
  const errors = accesses.filter(({ call }) => call.status === "error").length;
  return {
    read_count: count("Read"),
    edit_count: count("Edit"),
    write_count: count("Write"),
    error_count: errors,
    total_ops: accesses.length,
    error_rate: shareOf(errors, accesses.length),
  };
}

/** The whole path, or its end from a folder boundary. */
function isNamedBy(path: string, wanted: string): boolean {
  const [own, given] = /^[a-z]:\//i.test(path)
    ? [path.toLowerCase(), wanted.toLowerCase()]
    : [path, wanted];
  return own === given || own.endsWith(`/${given}`);
}

function comparable(path: string): string {
  return posix.normalize(path.replaceAll("\\", "/")).normalize("NFC");
}
