import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { counted } from "../parts.js";
import type { Piece } from "./colour.js";
import type { Line } from "./lines.js";
import { marked, marksOf } from "./marks.js";

export function LineText({ line, pieces }: { line: Line; pieces: Piece[] }): JSX.Element {
  const [isUnfolded, setUnfolded] = useState(false);
  const parts = useMemo(() => {
    const marks = marksOf(line).filter(({ name }) => name !== "fold" || !isUnfolded);
    return marked(pieces, marks);
  }, [line, pieces, isUnfolded]);
  return (
    <code>
      {parts.map(({ text, classes }, index) => {
        if (classes === "") return text;
        return classes === "fold" ? (
          <button key={index} type="button" class="small" onClick={() => setUnfolded(true)}>
            … {counted(text.length, "unchanged character")} …
          </button>
        ) : (
          <span key={index} class={classes}>
            {text}
          </span>
        );
      })}
      {line.lacksNewline && <span class="ending">no newline</span>}
    </code>
  );
}
