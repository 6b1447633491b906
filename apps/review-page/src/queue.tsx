import type { Queue, QueueRow } from "@mcp-sluice/tools-review/private";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useLive } from "./api.js";
import { KeyHelp } from "./keys.js";
import { Badge } from "./parts.js";

const PAGE_ROWS = 100;
const STATUSES = [
  "pending_review",
  "in_review",
  "changes_requested",
  "approved",
  "draft",
  "merged",
];

export function QueuePanel({ current }: { current: string }): JSX.Element {
  const [status, setStatus] = useState("");
  const [limit, setLimit] = useState(PAGE_ROWS);
  const { data, error } = useLive<Queue>(`queue?limit=${limit}${status && `&status=${status}`}`);
  const more = data ? data.total - data.workItems.length : 0;
  return (
    <nav class="queue" aria-label="Queue">
      <header>
        <strong>Sluice review</strong>
        <select aria-label="Status" onChange={(event) => setStatus(event.currentTarget.value)}>
          <option value="">open</option>
          {STATUSES.map((each) => (
            <option key={each} value={each}>
              {each.replace("_", " ")}
            </option>
          ))}
        </select>
      </header>
      <ul>
        {data?.workItems.map((item) => (
          <Row key={item.id} item={item} isCurrent={item.id === current} />
        ))}
        {!data && <li class="hint">{error ?? "Loading…"}</li>}
        {data?.total === 0 && (
          <li class="hint">
            Nothing here yet. Work appears as soon as an agent calls <code>submit_work</code>.
          </li>
        )}
        {more > 0 && (
          <li class="hint">
            <button type="button" onClick={() => setLimit(limit + PAGE_ROWS)}>
              Show more ({more} left)
            </button>
          </li>
        )}
      </ul>
      <details>
        <summary>Keys</summary>
        <KeyHelp />
      </details>
    </nav>
  );
}

function Row({ item, isCurrent }: { item: QueueRow; isCurrent: boolean }): JSX.Element {
  return (
    <li>
      <a href={`#${item.id}`} aria-current={isCurrent ? "page" : undefined}>
        <span class="title">{item.title}</span>
        <span class="muted">
          {item.id} · v{item.version} · {item.projectId} · {item.submittedBy}
        </span>
        <span>
          <Badge kind={item.status} /> {item.needsPerson && <Badge kind="needs_you" />}
        </span>
      </a>
    </li>
  );
}
