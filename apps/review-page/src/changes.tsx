import type { FileDiff, ItemView } from "@mcp-sluice/tools-review/private";
import type { JSX } from "preact";
import { SuggestionCard } from "./conversation.js";
import { FileView } from "./diff/file.js";
import { Counts } from "./parts.js";

interface Props {
  /** Where the view came from. */
  path: string;
  view: ItemView;
  isSplit: boolean;
  /** Comments can be added. */
  isOpen: boolean;
}

export function Changes({ path: viewPath, view, isSplit, isOpen }: Props): JSX.Element {
  const { files, suggestions, isComparison } = view;
  const subject = { id: view.workItem.id, version: view.shownVersion };
  const common = { subject, viewPath, isOpen, isComparison };
  const notes = view.notes.map((note) => (
    <p key={note} class="note">
      {note}
    </p>
  ));
  if (!files) {
    return (
      <div class="changes">
        {notes}
        <FileView
          {...common}
          text={view.text ?? ""}
          suggestions={suggestions}
          isSplit={isSplit && isComparison}
        />
      </div>
    );
  }
  const paths = new Set(files.map(({ path }) => path));
  const elsewhere = suggestions.filter(
    ({ status, location }) => status === "pending" && !paths.has(location?.file ?? ""),
  );
  return (
    <div class="changes">
      {notes}
      {files.length === 0 && <p class="hint">No file differs between these versions.</p>}
      {files.length > 1 && <FileList files={files} />}
      {elsewhere.map((suggestion) => (
        <SuggestionCard key={suggestion.id} suggestion={suggestion} />
      ))}
      {files.map((file) => (
        <FileView
          {...common}
          key={file.path}
          file={file}
          text={file.patch}
          suggestions={suggestions.filter(({ location }) => location?.file === file.path)}
          isSplit={isSplit}
        />
      ))}
    </div>
  );
}

function FileList({ files }: { files: FileDiff[] }): JSX.Element {
  const goTo = (index: number): void => {
    const section = document.querySelectorAll("section.file")[index];
    section?.querySelector("button")?.focus();
    section?.scrollIntoView();
  };
  return (
    <details class="file-list" open>
      <summary>{files.length} files</summary>
      <div>
        {files.map((file, index) => (
          <button type="button" key={file.path} onClick={() => goTo(index)}>
            <span class={`letter ${file.status}`} title={file.status}>
              {file.status.charAt(0).toUpperCase()}
            </span>
            <span class="path">{file.path}</span>
            {file.binary ? <span class="muted">binary</span> : <Counts {...file} />}
          </button>
        ))}
      </div>
    </details>
  );
}
