import type { FileDiff } from "@mcp-sluice/tools-review/private";
import type { ComponentChildren, JSX } from "preact";
import { Badge, Counts, counted } from "../parts.js";
import { visible } from "../visible.js";

interface Props {
  file?: FileDiff;
  notes: number;
  isFolded: boolean;
  onFold: () => void;
  children: ComponentChildren;
}

export function FileHeader({ file, notes, isFolded, onFold, children }: Props): JSX.Element {
  return (
    <h2>
      <button type="button" class="file-name" aria-expanded={!isFolded} onClick={onFold}>
        <span class="path">
          {file?.oldPath && `${visible(file.oldPath)} → `}
          {visible(file?.path ?? "Content")}
        </span>
        {isFolded && notes > 0 && <span class="badge count">{counted(notes, "comment")}</span>}
        {file && file.status !== "modified" && <Badge kind={file.status} />}
        {file && !file.binary && <Counts {...file} />}
      </button>
      {children}
    </h2>
  );
}
