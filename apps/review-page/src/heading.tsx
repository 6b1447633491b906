import type { ItemView } from "@mcp-sluice/tools-review/private";
import type { JSX } from "preact";
import { Markdown } from "./markdown.js";
import { Counts } from "./parts.js";
import { Standing } from "./queue.js";
import { visible } from "./visible.js";

export function Heading({ view, isShown }: { view: ItemView; isShown: boolean }): JSX.Element {
  const { workItem: item, git, files } = view;
  const sum = (name: "additions" | "deletions"): number =>
    files?.reduce((total, file) => total + file[name], 0) ?? 0;
  return (
    <header class="heading">
      <a class="narrow" href="#">
        ← Queue
      </a>
      <h1>{visible(item.title)}</h1>
      <p class="facts">
        <Standing item={item} />
        <span>
          {item.id} by {visible(item.submittedBy)} in {item.projectId}
        </span>
        {item.claimedBy && <span>claimed by {visible(item.claimedBy)}</span>}
        {git?.branch && <code>{visible(git.branch)}</code>}
        {git?.baseCommit && (
          <span>
            based on <code>{git.baseCommit.slice(0, 8)}</code>
          </span>
        )}
        {files && isShown && <Counts additions={sum("additions")} deletions={sum("deletions")} />}
      </p>
      {item.description && <Markdown text={item.description} />}
      {item.userRequest && (
        <blockquote>
          <span class="muted">The user asked, as the agent tells it:</span>
          <Markdown text={item.userRequest} />
        </blockquote>
      )}
      {item.isArchived && <p class="note">Its project is archived, so no agent can change it.</p>}
      {item.needsPerson && <p class="note">{visible(item.needsPerson)}</p>}
    </header>
  );
}
