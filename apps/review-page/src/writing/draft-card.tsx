import type { ItemView } from "@mcp-sluice/tools-review/private";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Badge, Code, nameLines, namePlace } from "../parts.js";
import { atHand, type Draft, dropDraft, textKeyOf } from "./drafts.js";
import { Field, useWriting } from "./field.js";

interface Props {
  view: ItemView;
  draft: Draft;
  /** The lines that it is about are drawn right above it. */
  isAtLine: boolean;
}

export function DraftCard({ view, draft, isAtLine }: Props): JSX.Element {
  const { id, origin, location, outdated, originalCode } = draft;
  const writing = useWriting(textKeyOf(view, id));
  useFocus(id);
  const drop = (): void => {
    // The keys go on from the line, and not from the top of the window.
    const row = document.getElementById(id)?.closest(".notes")?.previousElementSibling;
    row?.querySelector<HTMLElement>(".gutter")?.focus({ preventScroll: true });
    dropDraft(view, id);
  };
  const send = async (): Promise<void> => {
    if (writing.isBlank) return;
    const remark = { ...origin, message: writing.text };
    if (await writing.send(`comments/${view.workItem.id}`, remark)) drop();
  };
  return (
    <div class="card compose" tabIndex={-1} onFocusIn={() => (atHand.id = id)}>
      {(outdated || !isAtLine) && (
        <p class="facts">
          {outdated && <Badge kind="outdated" />}
          {namePlace(origin.location)} · v{origin.version}
        </p>
      )}
      {(outdated || !isAtLine) && originalCode && <Code kind="quote" text={originalCode} />}
      <Field
        writing={writing}
        id={id}
        label={`Comment on ${nameLines(location) || nameLines(origin.location) || "this file"}`}
        rows={3}
        onSend={() => void send()}
        onEscape={() => writing.isBlank && drop()}
      />
      <button
        type="button"
        class="primary"
        disabled={writing.isSending || writing.isBlank}
        onClick={() => void send()}
      >
        Add comment
      </button>{" "}
      <button type="button" disabled={writing.isSending} onClick={drop}>
        Discard
      </button>
    </div>
  );
}

/**
 * An agent's suggestion can open lines nearby, and the card is then made anew. It takes the focus
 * back, or else what is typed next would be lost and would act as shortcuts.
 */
function useFocus(id: string): void {
  useLayoutEffect(() => {
    const field = document.getElementById(id);
    if (!(field instanceof HTMLTextAreaElement) || atHand.id !== id || !atHand.wantsFocus) return;
    const caret = atHand.caret ?? field.value.length;
    atHand.wantsFocus = false;
    field.focus();
    field.setSelectionRange(caret, caret);
  });
  useLayoutEffect(
    () => () => {
      const field = document.activeElement;
      if (!(field instanceof HTMLTextAreaElement) || field.id !== id || atHand.id !== id) return;
      Object.assign(atHand, { wantsFocus: true, caret: field.selectionEnd });
    },
    [id],
  );
}
