import type { ItemView, ShownSuggestion } from "@mcp-sluice/tools-review/private";
import type { JSX } from "preact";
import { Badge, Markdown, Time } from "./parts.js";

export function Conversation({ view }: { view: ItemView }): JSX.Element {
  return (
    <ol class="conversation">
      {view.conversation.map(({ id, at, actor, role, type, headline, text, reviewId }) => {
        const own = view.suggestions.filter((suggestion) => suggestion.reviewId === reviewId);
        const isRepeated = own.some(({ explanation }) => explanation === text);
        return (
          <li key={id} class={type}>
            <p class="facts">
              <strong>{actor}</strong> <Badge kind={role} /> <span>{headline}</span>{" "}
              <Time at={at} />
            </p>
            {text && !isRepeated && <Markdown text={text} />}
            {own.map((suggestion) => (
              <SuggestionCard key={suggestion.id} suggestion={suggestion} />
            ))}
          </li>
        );
      })}
    </ol>
  );
}

export function SuggestionCard({ suggestion }: { suggestion: ShownSuggestion }): JSX.Element {
  const { author, severity, status, title, explanation, currentContent, suggestedContent } =
    suggestion;
  // A person's comment has no title of its own, and is given its first words for one.
  const hasTitle = !explanation.trim().replace(/\s+/g, " ").startsWith(title.replace(/…$/, ""));
  return (
    <article class={`card ${status === "pending" ? severity : "settled"}`}>
      <p class="facts">
        <strong>{author}</strong> <Badge kind={severity} />
        {status !== "pending" && <Badge kind={status} />}
        <span>{placeOf(suggestion)}</span>
      </p>
      {hasTitle && <h3>{title}</h3>}
      <Markdown text={explanation} />
      {currentContent && <pre class="removed">{currentContent}</pre>}
      {suggestedContent && <pre class="added">{suggestedContent}</pre>}
      {suggestion.comment && (
        <blockquote>
          <Markdown text={suggestion.comment} />
        </blockquote>
      )}
    </article>
  );
}

function placeOf({ location = {}, version }: ShownSuggestion): string {
  const { file, startLine, endLine, side, section } = location;
  const lines = [...new Set([startLine, endLine])].filter((line) => line !== undefined).join("–");
  const parts = [file, lines && `${side === "old" ? "old " : ""}line ${lines}`, section];
  return [...parts, `v${version}`].filter(Boolean).join(" · ");
}
