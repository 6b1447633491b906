import type { ItemView, Judgement } from "@mcp-sluice/tools-review/private";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { judge, messageOf } from "./api.js";

export type Location = NonNullable<Judgement["location"]>;

/** What a verdict or a comment is about. */
export interface Subject {
  id: string;
  version: number;
}

interface Sender {
  isSending: boolean;
  error?: string;
  send: (judgement: Judgement) => void;
}

/** What was typed is cleared only once the server has taken it. */
function useSender({ id, version }: Subject, onSent: () => void): Sender {
  const [state, setState] = useState<Omit<Sender, "send">>({ isSending: false });
  const send = (judgement: Judgement): void => {
    if (state.isSending || !judgement.message.trim()) return;
    setState({ isSending: true });
    judge(id, { ...judgement, version }).then(
      () => {
        setState({ isSending: false });
        onSent();
      },
      (error: unknown) => setState({ isSending: false, error: messageOf(error) }),
    );
  };
  return { ...state, send };
}

function isSendKey(event: KeyboardEvent): boolean {
  return event.key === "Enter" && (event.ctrlKey || event.metaKey);
}

export function VerdictBar({ view, isOpen }: { view: ItemView; isOpen: boolean }): JSX.Element {
  const { id, status } = view.workItem;
  const [message, setMessage] = useState("");
  const { isSending, error, send } = useSender({ id, version: view.shownVersion }, () =>
    setMessage(""),
  );
  if (status === "merged") return <p class="verdict muted">This work is merged, and final.</p>;
  const cannotSend = !isOpen || isSending;
  const cannotJudge = cannotSend || status === "draft";
  const isBlank = message.trim() === "";
  return (
    <div class="verdict">
      {error && (
        <p class="error" role="alert">
          {error}
        </p>
      )}
      <textarea
        aria-label="Your message"
        placeholder="Your message, in Markdown"
        rows={1}
        value={message}
        onInput={(event) => setMessage(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (isSendKey(event)) send({ verdict: "comment", message });
          if (event.key === "Escape") event.currentTarget.blur();
        }}
      />
      <button
        type="button"
        disabled={cannotSend || isBlank}
        onClick={() => send({ verdict: "comment", message })}
      >
        Comment
      </button>
      <button
        type="button"
        class="refuse"
        title={isBlank ? "Say what has to change first" : undefined}
        disabled={cannotJudge || isBlank}
        onClick={() => send({ verdict: "request_changes", message })}
      >
        Request changes
      </button>
      <button
        type="button"
        class="primary"
        disabled={cannotJudge}
        onClick={() => send({ verdict: "approve", message: isBlank ? "Approved." : message })}
      >
        Approve v{view.shownVersion}
      </button>
    </div>
  );
}

export interface Draft {
  location: Location;
  /** Kept outside the form, which is made anew when the comment moves to other lines. */
  text: { current: string };
}

export function LineComment(props: {
  subject: Subject;
  draft: Draft;
  onClose: () => void;
}): JSX.Element {
  const { subject, draft, onClose } = props;
  const { location, text } = draft;
  const field = useRef<HTMLTextAreaElement>(null);
  const { isSending, error, send } = useSender(subject, onClose);
  const submit = (): void => send({ verdict: "comment", message: text.current, location });
  useLayoutEffect(() => field.current?.focus(), [location]);
  const lines = [...new Set([location.startLine, location.endLine])].join("–");
  const label = `Comment on ${location.side === "old" ? "old " : ""}line ${lines}`;
  return (
    <div class="card compose">
      <textarea
        ref={field}
        aria-label={label}
        placeholder={label}
        rows={3}
        defaultValue={text.current}
        onInput={(event) => {
          text.current = event.currentTarget.value;
        }}
        onKeyDown={(event) => {
          if (isSendKey(event)) submit();
          if (event.key === "Escape") onClose();
        }}
      />
      {error && (
        <p class="error" role="alert">
          {error}
        </p>
      )}
      <button type="button" class="primary" disabled={isSending} onClick={submit}>
        Add comment
      </button>{" "}
      <button type="button" onClick={onClose}>
        Cancel
      </button>
    </div>
  );
}
