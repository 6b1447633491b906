import type { Message, ShownSuggestion } from "@mcp-sluice/tools-review/private";
import type { ComponentChildren, JSX } from "preact";
import { Markdown } from "./markdown.js";
import { Badge, Code, nameLines, namePlace, Time } from "./parts.js";
import { visible } from "./visible.js";

interface Props {
  suggestion: ShownSuggestion;
  shownVersion: number;
  /** The lines that it is about are drawn right above it. */
  isAtLine?: boolean;
  children?: ComponentChildren;
}

/** The worker has called it fixed, though its lines are as they were. */
export function isUntouched({ status, outdated, location }: ShownSuggestion): boolean {
  return (
    status === "accepted" && !outdated && nameLines(location) !== "" && location?.side !== "old"
  );
}

export function Thread({ suggestion, shownVersion, isAtLine, children }: Props): JSX.Element {
  const { author, severity, status, title, explanation, version, replies } = suggestion;
  const { location, originalLocation, outdated, currentContent, suggestedContent } = suggestion;
  // A person's comment has no title of its own, and is given its first words for one.
  const hasTitle = !explanation.trim().replace(/\s+/g, " ").startsWith(title.replace(/…$/, ""));
  const place = outdated
    ? `was ${namePlace(originalLocation)} in v${version}`
    : [namePlace(location), version !== shownVersion && `from v${version}`]
        .filter(Boolean)
        .join(" · ");
  const quote = (outdated || !isAtLine) && suggestion.originalCode;
  const isSettled = status === "accepted" && !isUntouched(suggestion);
  return (
    <article class={`card ${isSettled ? "settled" : severity}`} tabIndex={-1}>
      <p class="facts">
        <strong>{visible(author)}</strong> <Badge kind={severity} />
        {status !== "pending" && <Badge kind={status} />}
        {isUntouched(suggestion) && <Badge kind="lines_unchanged" />}
        {outdated && <Badge kind="outdated" />}
        <span>{place}</span>
        {children}
      </p>
      {quote && <Code kind="quote" text={quote} />}
      {hasTitle && <h3>{visible(title)}</h3>}
      <Markdown text={explanation} />
      {currentContent && currentContent !== quote && <Code kind="removed" text={currentContent} />}
      {suggestedContent && <Code kind="added" text={suggestedContent} />}
      <Replies replies={replies} />
    </article>
  );
}

export function Replies({ replies }: { replies: Message[] }): JSX.Element {
  return (
    <>
      {replies.map((reply) => (
        <div key={reply.id} class="reply">
          <Byline message={reply} />
          {reply.text && <Markdown text={reply.text} />}
        </div>
      ))}
    </>
  );
}

export function Byline({ message }: { message: Message }): JSX.Element {
  const { actor, role, headline, at } = message;
  return (
    <p class="facts">
      <strong>{visible(actor)}</strong> {role !== actor && <Badge kind={role} />}
      <span>{visible(headline)}</span> <Time at={at} />
    </p>
  );
}
