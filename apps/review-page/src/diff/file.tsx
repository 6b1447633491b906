import type { FileDiff, ItemView, ShownSuggestion } from "@mcp-sluice/tools-review/private";
import type { ComponentChildren, JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { useLive } from "../api.js";
import { SuggestionCard } from "../conversation.js";
import { type Draft, LineComment, type Location, type Subject } from "../forms.js";
import { Badge, Counts } from "../parts.js";
import { ChunkView } from "./chunk.js";
import { type Chunk, chunksOfPatch, chunksOfText, type Line } from "./lines.js";

interface Props {
  subject: Subject;
  viewPath: string;
  /** With none, the work was sent as text. */
  file?: FileDiff;
  text: string;
  suggestions: ShownSuggestion[];
  isComparison: boolean;
  isSplit: boolean;
  isOpen: boolean;
}

export function FileView(props: Props): JSX.Element {
  const { subject, viewPath, file, suggestions, isComparison, isSplit, isOpen } = props;
  const [isWhole, setWhole] = useState(false);
  const whole = useLive<ItemView>(
    file && isWhole ? `${viewPath}&whole=true&file=${encodeURIComponent(file.path)}` : undefined,
  );
  const wholeFile = whole.data?.files?.[0];
  const text = wholeFile && !wholeFile.omitted ? wholeFile.patch : props.text;
  const problem = wholeFile?.omitted ? "The file is too large to show whole." : whole.error;
  const hasMore = file && !file.binary && ["modified", "renamed"].includes(file.status);
  const isPatch = file !== undefined || isComparison;
  const chunks = useMemo(() => (isPatch ? chunksOfPatch : chunksOfText)(text), [text, isPatch]);
  const [isFolded, setFolded] = useState(false);
  const [draft, setDraft] = useState<Draft>();
  const opener = useRef<EventTarget | null>(null);

  const placed = new Map<Line | undefined, ShownSuggestion[]>();
  for (const suggestion of suggestions) {
    const line = suggestion.isInPlace ? lastLineOf(chunks, suggestion.location) : undefined;
    // A settled remark on text that has since changed is left to the conversation.
    if (!suggestion.isInPlace && suggestion.status !== "pending") continue;
    placed.set(line, [...(placed.get(line) ?? []), suggestion]);
  }
  const draftLine = lastLineOf(chunks, draft?.location);

  const pick = (line: Line, event: MouseEvent): void => {
    opener.current = event.currentTarget;
    const location = extended(event.shiftKey ? draft?.location : undefined, line);
    setDraft({ location: { ...location, file: file?.path }, text: draft?.text ?? { current: "" } });
  };
  const close = (): void => {
    setDraft(undefined);
    if (opener.current instanceof HTMLElement) opener.current.focus();
  };
  const below = (line: Line | undefined): ComponentChildren => [
    placed.get(line)?.map((each) => <SuggestionCard key={each.id} suggestion={each} />),
    draft && line === draftLine && (
      <LineComment key="draft" subject={subject} draft={draft} onClose={close} />
    ),
  ];

  return (
    <section
      class={isSplit ? "file split" : "file"}
      aria-label={file?.path ?? "Content"}
      style={{ "--lines": chunks.reduce((sum, { lines }) => sum + lines.length, 0) }}
    >
      <h2>
        <button
          type="button"
          class="file-name"
          aria-expanded={!isFolded}
          onClick={() => setFolded(!isFolded)}
        >
          <span class="path">
            {file?.oldPath && `${file.oldPath} → `}
            {file?.path ?? "Content"}
          </span>
          {file && file.status !== "modified" && <Badge kind={file.status} />}
          {file && !file.binary && <Counts {...file} />}
        </button>
        {hasMore && (
          <button
            type="button"
            class="whole"
            aria-pressed={isWhole}
            onClick={() => setWhole(!isWhole)}
          >
            Whole file
          </button>
        )}
      </h2>
      <div hidden={isFolded}>
        {problem && <p class="hint">{problem}</p>}
        {below(undefined)}
        {remarksOn(file, chunks).map((remark) => (
          <p key={remark} class="hint">
            {remark}
          </p>
        ))}
        {chunks.map((chunk, index) => (
          <ChunkView
            key={index}
            chunk={chunk}
            path={file?.path}
            isSplit={isSplit}
            hasNotes={chunk.lines.some((line) => placed.has(line))}
            below={below}
            isPicked={(line) => covers(draft?.location, line)}
            // A comment's old side is the base, which a comparison of two versions does not show.
            canPick={(line) => isOpen && !(isComparison && line.kind === "removed")}
            onPick={pick}
          />
        ))}
      </div>
    </section>
  );
}

function covers(location: Location | undefined, line: Line): boolean {
  const { side, startLine, endLine = startLine } = location ?? {};
  const number = side === "old" ? line.old : line.new;
  if (number === undefined || endLine === undefined) return false;
  return number >= (startLine ?? endLine) && number <= endLine;
}

function lastLineOf(chunks: Chunk[], location: Location | undefined): Line | undefined {
  const isCovered = (line: Line): boolean => covers(location, line);
  return (
    location && chunks.findLast(({ lines }) => lines.some(isCovered))?.lines.findLast(isCovered)
  );
}

/** The lines from an earlier choice to this one, if both are on one side. */
function extended(earlier: Location | undefined, line: Line): Location {
  const side = line.kind === "removed" ? "old" : undefined;
  const number = line.new ?? line.old ?? 0;
  const { startLine = number, endLine = number } = earlier && earlier.side === side ? earlier : {};
  return { side, startLine: Math.min(startLine, number), endLine: Math.max(endLine, number) };
}

function remarksOn(file: FileDiff | undefined, chunks: Chunk[]): string[] {
  const [, oldMode, newMode] = /\nold mode (\d+)\nnew mode (\d+)\n/.exec(file?.patch ?? "") ?? [];
  const modes = oldMode ? [`Its mode changed from ${oldMode} to ${newMode}.`] : [];
  if (file?.binary) return [...modes, "A binary file, which is not shown."];
  if (file?.omitted) return [...modes, "Too large to show. Read it in the repository."];
  return chunks.length === 0 && !oldMode ? ["No line changed."] : modes;
}
