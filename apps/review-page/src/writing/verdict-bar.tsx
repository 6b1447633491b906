import type { ItemView, Judgement } from "@mcp-sluice/tools-review/private";
import type { JSX } from "preact";
import { keyOf } from "../stored.js";
import { Field, useWriting } from "./field.js";

/** `isShown` is false while the changes that a verdict would be about have not been loaded. */
export function VerdictBar({ view, isShown }: { view: ItemView; isShown: boolean }): JSX.Element {
  const { workItem: item, shownVersion: version } = view;
  const writing = useWriting(keyOf(view, "message"));
  const { text, isBlank, isSending } = writing;
  const comment = (): void => {
    if (!isBlank) void writing.send(`comments/${item.id}`, { version, message: text });
  };
  const judge = (verdict: Judgement["verdict"]): void => {
    const message = isBlank ? "Approved." : text;
    void writing.send(`items/${item.id}`, { verdict, version, message });
  };
  const isNewest = version === item.version;
  const cannotJudge = isSending || !isShown || !isNewest || item.status === "draft";
  const isApproved = isNewest && item.approvedBy !== undefined && isBlank && !item.needsPerson;
  return (
    <div class="verdict">
      <Field writing={writing} label="Your message" rows={1} onSend={comment} />
      <button type="button" disabled={isSending || isBlank} onClick={comment}>
        Comment
      </button>
      {item.status === "merged" ? (
        <span class="muted">This work is merged, and final.</span>
      ) : (
        <>
          <button
            type="button"
            class="refuse"
            title={isBlank ? "Say what has to change first" : undefined}
            disabled={cannotJudge || isBlank}
            onClick={() => judge("request_changes")}
          >
            Request changes
          </button>
          <button
            type="button"
            class="primary"
            title={isApproved ? `${item.approvedBy} approved this version` : undefined}
            disabled={cannotJudge || isApproved}
            onClick={() => judge("approve")}
          >
            {isApproved ? "Approved" : "Approve"} v{version}
          </button>
        </>
      )}
    </div>
  );
}
