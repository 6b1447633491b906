import type { ItemView, Message } from "@mcp-sluice/tools-review/private";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Markdown } from "./markdown.js";
import { Byline, Replies, Thread } from "./thread.js";

/** Each reply stands under the review or the suggestion that it answers. */
export function Conversation({ view }: { view: ItemView }): JSX.Element {
  useLayoutEffect(() => window.scrollTo(0, 0), []);
  const openers = view.conversation.filter(({ replyTo }) => !replyTo);
  return (
    <ol class="conversation">
      {openers.map((message) => (
        <Entry key={message.id} message={message} view={view} />
      ))}
    </ol>
  );
}

function Entry({ message, view }: { message: Message; view: ItemView }): JSX.Element {
  const { type, text, reviewId } = message;
  const own = view.suggestions.filter((suggestion) => suggestion.reviewId === reviewId);
  const isRepeated = own.some(({ explanation }) => explanation === text);
  return (
    <li class={type}>
      <Byline message={message} />
      {text && !isRepeated && <Markdown text={text} />}
      {own.map((suggestion) => {
        const replies = suggestion.replies.filter(({ replyTo }) => replyTo === suggestion.id);
        return (
          <Thread
            key={suggestion.id}
            suggestion={{ ...suggestion, replies }}
            shownVersion={view.shownVersion}
          />
        );
      })}
      {reviewId && (
        <Replies replies={view.conversation.filter(({ replyTo }) => replyTo === reviewId)} />
      )}
    </li>
  );
}
