// A note is whatever stands among the lines of a diff: a suggestion with its thread, or a draft.
import type { ItemView, ShownSuggestion } from "@mcp-sluice/tools-review/private";
import type { JSX } from "preact";
import { Thread } from "./thread.js";
import { DraftCard } from "./writing/draft-card.js";
import { type Draft, placeDraft } from "./writing/drafts.js";

export type Note = ShownSuggestion | Draft;

export function isDraft(note: Note): note is Draft {
  return "origin" in note;
}

/** What was said of a later version does not belong to this one. */
export function threadsOn({ suggestions, shownVersion }: ItemView): ShownSuggestion[] {
  return suggestions.filter(({ version }) => version <= shownVersion);
}

export function Notes(props: { view: ItemView; notes: Note[]; isAtLine: boolean }): JSX.Element {
  const { view, notes, isAtLine } = props;
  return (
    <div class="notes">
      {notes.map((note) =>
        isDraft(note) ? (
          <DraftCard key={note.id} view={view} draft={note} isAtLine={isAtLine} />
        ) : (
          <Thread
            key={note.id}
            suggestion={note}
            shownVersion={view.shownVersion}
            isAtLine={isAtLine}
          >
            {note.originalLocation && (
              <button
                type="button"
                class="small"
                onClick={() =>
                  placeDraft(view, { version: note.version, location: note.originalLocation })
                }
              >
                Reply
              </button>
            )}
          </Thread>
        ),
      )}
    </div>
  );
}
