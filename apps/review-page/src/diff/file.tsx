import type { FileDiff, ItemView, Location } from "@mcp-sluice/tools-review/private";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { pathWith, useLive } from "../api.js";
import type { Reading } from "../file-list.js";
import { isDraft, type Note, Notes } from "../notes.js";
import { Failure } from "../parts.js";
import { holdHunk, offsetOf } from "../screen.js";
import { atHand, joined, placeDraft } from "../writing/drafts.js";
import { ChunkView } from "./chunk.js";
import { type Block, contextFor, withContext } from "./context.js";
import { FileHeader } from "./file-header.js";
import { GapView } from "./gap.js";
import { covers, hunksOfPatch, hunksOfText, type Line, rowsOf } from "./lines.js";
import { hasContext, remarksOn } from "./remarks.js";

const EVERY_LINE = { startLine: 1, endLine: Number.MAX_SAFE_INTEGER };

interface Props {
  view: ItemView;
  /** With none, the work was sent as text. */
  file?: FileDiff;
  notes: Note[];
  reading: Reading;
  isSplit: boolean;
}

/** Among thousands of files, a scroll, a mark or a draft draws again only those that it changes. */
export function FileView(props: Props): JSX.Element {
  const { view, file, notes, reading, isSplit } = props;
  return useMemo(
    () => <FileSection {...props} />,
    [view, file, JSON.stringify(notes), file && reading.isRead(file), isSplit],
  );
}

function FileSection({ view, file, notes, reading, isSplit }: Props): JSX.Element {
  const section = useRef<HTMLElement>(null);
  const [opened, setOpened] = useState<Location[]>([]);
  const places = new Map(notes.map((note) => [note, placeOf(note, view)]));
  const { blocks, canOpen, isLoading, error } = useBlocks(view, file, [...places.values()], opened);
  const lines = useMemo(
    () => blocks.flatMap((block) => ("lines" in block ? block.lines : [])),
    [blocks],
  );
  const placed = new Map<Line | undefined, Note[]>();
  for (const [note, place] of places) {
    const line = lines.findLast((each) => covers(place, each));
    placed.set(line, [...(placed.get(line) ?? []), note]);
  }

  // A file that was read starts folded, unless something was said of it. A new note opens it again.
  const isRead = file !== undefined && reading.isRead(file);
  const [isFolded, setFolded] = useState(isRead && notes.length === 0);
  useLayoutEffect(() => {
    if (notes.length > 0) setFolded(false);
  }, [notes.length]);
  const fold = (to: boolean): void => {
    // Its header may be held at the top of the window, far from where the file begins.
    if (section.current && offsetOf(section.current) < 0) section.current.scrollIntoView();
    setFolded(to);
  };

  const isWhole = opened.includes(EVERY_LINE);
  const restore = useRef<() => void>(undefined);
  useLayoutEffect(() => {
    if (isLoading) return;
    restore.current?.();
    restore.current = undefined;
  }, [blocks, isLoading]);
  const toggleWhole = (): void => {
    restore.current = holdHunk(section.current ?? document);
    setOpened(isWhole ? [] : [EVERY_LINE]);
  };

  const pick = (line: Line, event: MouseEvent): void => {
    const number = line.new ?? line.old;
    const side = line.kind === "removed" ? "old" : undefined;
    const own: Location = { file: file?.path, side, startLine: number, endLine: number };
    // A draft only ever grows, so what was typed never comes to stand on other lines instead.
    const extended = notes.find(
      (note) =>
        event.shiftKey && note.id === atHand.id && !note.outdated && isOnOldSide(note) === !!side,
    );
    const location = extended?.location ? joined(extended.location, own) : own;
    placeDraft(view, { version: view.shownVersion, location }, extended?.id);
  };
  const tintOf = (line: Line): string => {
    const about = [...places].filter(([note, place]) => !note.outdated && covers(place, line));
    if (about.length === 0) return "";
    return about.some(([note]) => isDraft(note)) ? "picked" : "noted";
  };
  const below = (line: Line | undefined): JSX.Element | undefined => {
    const here = placed.get(line);
    return here && <Notes view={view} notes={here} isAtLine={line !== undefined} />;
  };

  return (
    <section
      ref={section}
      class={isSplit ? "file split" : "file"}
      aria-label={file?.path ?? "Content"}
      data-path={file?.path ?? ""}
      style={{ "--rows": isFolded ? 0 : lines.length + blocks.length }}
    >
      <FileHeader
        file={file}
        notes={notes.length}
        isFolded={isFolded}
        onFold={() => fold(!isFolded)}
      >
        {canOpen && !isFolded && (
          <button type="button" class="small" aria-pressed={isWhole} onClick={toggleWhole}>
            Whole file
          </button>
        )}
        {file && (
          <label class="small">
            <input
              type="checkbox"
              checked={isRead}
              onChange={() => {
                reading.setRead(file, !isRead);
                fold(!isRead);
              }}
            />
            Read
          </label>
        )}
      </FileHeader>
      <div hidden={isFolded}>
        {error && <Failure error={error} />}
        {file &&
          remarksOn(
            file,
            lines.some(({ kind }) => kind !== "same"),
          ).map((remark) => (
            <p key={remark} class="remark">
              {remark}
            </p>
          ))}
        {below(undefined)}
        {blocks.map((block) =>
          "lines" in block ? (
            <ChunkView
              key={block.key}
              chunk={block}
              path={file?.path}
              isSplit={isSplit}
              hasNotes={block.lines.some((line) => placed.has(line))}
              below={below}
              tintOf={tintOf}
              canPick={(line) => !(view.isComparison && line.kind === "removed")}
              onPick={pick}
            />
          ) : (
            <GapView key={block.key} gap={block} onOpen={(more) => setOpened([...opened, more])} />
          ),
        )}
      </div>
    </section>
  );
}

function isOnOldSide({ location }: Note): boolean {
  return location?.side === "old";
}

/** The lines under which a note is drawn. */
function placeOf({ location = {}, outdated, near }: Note, { isComparison }: ItemView): Location {
  // A comment's old side is the base, which a comparison of two versions does not show.
  if (isComparison && location.side === "old") return {};
  return outdated ? { side: location.side, startLine: near } : location;
}

/** The hunks and their context. The whole file is loaded only once some of it is wanted. */
function useBlocks(
  view: ItemView,
  file: FileDiff | undefined,
  places: Location[],
  opened: Location[],
): { blocks: Block[]; canOpen: boolean; isLoading: boolean; error?: string } {
  const source = file?.patch ?? view.text ?? "";
  const isPatch = file !== undefined || view.isComparison;
  const hunks = useMemo(() => (isPatch ? hunksOfPatch : hunksOfText)(source), [source, isPatch]);
  const canOpen = file ? hasContext(file) : isPatch;
  const open = canOpen ? [...opened, ...contextFor(places, hunks)] : [];
  const options = { version: view.shownVersion, blob: file?.after?.id };
  const { data, error } = useLive<{ text: string }>(
    open.length > 0 ? pathWith(`texts/${view.workItem.id}`, options) : undefined,
  );
  const blocks = useMemo(
    () =>
      canOpen
        ? withContext(hunks, data && rowsOf(data.text), open)
        : hunks.flatMap(({ chunks }) => chunks),
    [hunks, data, JSON.stringify(open)],
  );
  return { blocks, canOpen, isLoading: open.length > 0 && !data && !error, error };
}
