import { type ComponentChildren, Fragment, type JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { visible } from "../visible.js";
import { colour, type Piece } from "./colour.js";
import { type Chunk, type Line, sideBySide } from "./lines.js";
import { LineText } from "./line-text.js";

const SIGNS = { added: "+", removed: "−", same: " " };

interface Props {
  chunk: Chunk;
  path?: string;
  isSplit: boolean;
  /** Something is shown under one of its lines. */
  hasNotes: boolean;
  below: (line: Line) => ComponentChildren;
  /** The class for a line that a note is about. */
  tintOf: (line: Line) => string;
  canPick: (line: Line) => boolean;
  onPick: (line: Line, event: MouseEvent) => void;
}

/** Far from the window, a chunk is one plain text: cheap to draw, and the browser's search finds it. */
export function ChunkView(props: Props): JSX.Element {
  const { lines, isChanged } = props.chunk;
  const box = useRef<HTMLDivElement>(null);
  const [isNear, setNear] = useState(false);
  useEffect(() => {
    if (isNear || !box.current) return undefined;
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setNear(true),
      { rootMargin: "1200px" },
    );
    observer.observe(box.current);
    return () => observer.disconnect();
  }, [isNear]);
  const plain = useMemo(() => lines.map(({ text }) => visible(text)).join("\n"), [lines]);
  return (
    <div ref={box} class={isChanged ? "chunk changed" : "chunk"}>
      {isNear || props.hasNotes ? (
        <Rows {...props} />
      ) : (
        <div class="plain" style={{ "--lines": lines.length }}>
          {plain}
        </div>
      )}
    </div>
  );
}

function Rows(props: Props): JSX.Element {
  const { chunk, path, isSplit, below } = props;
  const pieces = useMemo(() => colour(chunk.lines, path), [chunk, path]);
  const rows = isSplit ? sideBySide(chunk.lines) : chunk.lines.map((line) => [line]);
  const numbersOf = (line: Line, side: number): (number | undefined)[] =>
    isSplit ? [side === 0 ? line.old : line.new] : [line.old, line.new];
  return (
    <>
      {rows.map((row, index) => (
        <Fragment key={index}>
          <div class="row">
            {row.map((line, side) =>
              line ? (
                <Cell
                  key={side}
                  {...props}
                  line={line}
                  numbers={numbersOf(line, side)}
                  pieces={pieces.get(line) ?? []}
                />
              ) : (
                <div key={side} class="line blank" />
              ),
            )}
          </div>
          {[...new Set(row)].map((line) => line && below(line))}
        </Fragment>
      ))}
    </>
  );
}

function Cell(
  props: Props & { line: Line; numbers: (number | undefined)[]; pieces: Piece[] },
): JSX.Element {
  const { line, numbers, pieces, tintOf, canPick, onPick } = props;
  return (
    <div class={`line ${line.kind} ${tintOf(line)}`}>
      <button
        type="button"
        class="gutter"
        tabIndex={-1}
        aria-label={line.new ? `Line ${line.new}` : `Old line ${line.old}`}
        aria-disabled={!canPick(line)}
        onClick={(event) => canPick(line) && onPick(line, event)}
      >
        {numbers.map((number, index) => (
          <span key={index}>{number}</span>
        ))}
        <i>{SIGNS[line.kind]}</i>
      </button>
      <LineText line={line} pieces={pieces} />
    </div>
  );
}
