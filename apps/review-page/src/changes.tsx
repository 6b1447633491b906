import type { FileDiff, ItemView } from "@mcp-sluice/tools-review/private";
import type { JSX } from "preact";
import { FileView } from "./diff/file.js";
import { FileList, type Reading } from "./file-list.js";
import { type Note, Notes, threadsOn } from "./notes.js";
import { useFileInView } from "./screen.js";
import { keyOf } from "./stored.js";
import { visible } from "./visible.js";
import type { Draft } from "./writing/drafts.js";

interface Props {
  view: ItemView;
  drafts: Draft[];
  reading: Reading;
  isHidden: boolean;
  isSplit: boolean;
  hasList: boolean;
  onJump: () => void;
}

export function Changes(props: Props): JSX.Element {
  const { view, drafts, reading, isHidden, isSplit, hasList, onJump } = props;
  const { files, shownVersion, from = 0 } = view;
  const inView = useFileInView(isHidden ? undefined : keyOf(view, `spot/${shownVersion}/${from}`));
  const notes = [...threadsOn(view), ...drafts];
  const paths = new Set(files?.map(({ path }) => path));
  const elsewhere = notes.filter(({ location }) => files && !paths.has(location?.file ?? ""));
  const notesOn = (file: FileDiff): Note[] =>
    notes.filter(({ location }) => location?.file === file.path);
  return (
    <div class="changes" hidden={isHidden}>
      <div class="diffs">
        {view.notes.map((note) => (
          <p key={note} class="note">
            {visible(note)}
          </p>
        ))}
        {files?.length === 0 && <p class="hint">No file differs between these versions.</p>}
        <Notes view={view} notes={elsewhere} isAtLine={false} />
        {files?.map((file) => (
          <FileView
            key={file.path}
            view={view}
            file={file}
            notes={notesOn(file)}
            reading={reading}
            isSplit={isSplit}
          />
        ))}
        {!files && (
          <FileView
            view={view}
            notes={notes}
            reading={reading}
            isSplit={isSplit && view.isComparison}
          />
        )}
      </div>
      {files && hasList && (
        <FileList
          files={files}
          notesOn={notesOn}
          reading={reading}
          inView={inView}
          onJump={onJump}
        />
      )}
    </div>
  );
}
