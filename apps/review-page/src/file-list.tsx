import type { FileDiff, ItemView } from "@mcp-sluice/tools-review/private";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Note } from "./notes.js";
import { counted } from "./parts.js";
import { allFiles, goToFile } from "./screen.js";
import { keyOf, store, stored, useStored } from "./stored.js";
import { visible } from "./visible.js";

export interface Reading {
  isRead: (file: FileDiff) => boolean;
  setRead: (file: FileDiff, isRead: boolean) => void;
}

/** A mark is on both sides of a file's diff, so it never covers a change that was not shown. */
export function useReading(view: ItemView): Reading {
  const key = keyOf(view, "read");
  const marks = new Set(useStored<string[]>(key, []));
  const markOf = ({ path, before, after }: FileDiff): string =>
    [before?.mode, before?.id, after?.mode, after?.id, path].join(" ");
  return {
    isRead: (file) => marks.has(markOf(file)),
    setRead(file, isRead) {
      const others = stored<string[]>(key, []).filter((mark) => mark !== markOf(file));
      store(key, isRead ? [...others, markOf(file)] : others);
    },
  };
}

interface Props {
  files: FileDiff[];
  notesOn: (file: FileDiff) => Note[];
  reading: Reading;
  inView?: string;
  onJump: () => void;
}

export function FileList({ files, notesOn, reading, inView, onJump }: Props): JSX.Element {
  const list = useRef<HTMLElement>(null);
  useEffect(() => {
    const row = list.current?.querySelector<HTMLElement>("[aria-current]");
    if (row) list.current?.scrollTo(0, row.offsetTop - list.current.clientHeight / 2);
  }, [inView]);
  return (
    <nav ref={list} class="file-list" aria-label="Files">
      <p class="muted">{counted(files.length, "file")}</p>
      {files.map((file, index) => {
        const path = visible(file.path);
        const nameAt = path.lastIndexOf("/") + 1;
        const notes = notesOn(file).length;
        return (
          <button
            type="button"
            key={file.path}
            aria-current={file.path === inView ? "location" : undefined}
            onClick={() => {
              goToFile(allFiles()[index]);
              onJump();
            }}
          >
            <span class={`letter ${file.status}`} title={file.status}>
              {file.status.charAt(0).toUpperCase()}
            </span>
            <span class="path">
              <span class="muted">{path.slice(0, nameAt)}</span>
              <wbr />
              {path.slice(nameAt)}
            </span>
            {notes > 0 && (
              <span class="badge count" title={counted(notes, "comment")}>
                {notes}
              </span>
            )}
            {reading.isRead(file) && (
              <span class="plus" title="Read">
                ✓
              </span>
            )}
          </button>
        );
      })}
    </nav>
  );
}
