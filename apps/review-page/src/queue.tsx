import type { Queue, QueueRow } from "@mcp-sluice/tools-review/private";
import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { pathWith, useLive } from "./api.js";
import { KeyHelp } from "./keys.js";
import { Badge, Failure } from "./parts.js";
import { visible } from "./visible.js";

const PAGE_ROWS = 100;
const NEEDS_YOU = "needs_you";
const STATES = [
  NEEDS_YOU,
  "pending_review",
  "in_review",
  "changes_requested",
  "approved",
  "draft",
  "merged",
];
const NO_FILTER = { search: "", state: "", projectId: "" };

export function QueuePanel({ current }: { current: string }): JSX.Element {
  const [filter, setFilter] = useState(NO_FILTER);
  const [limit, setLimit] = useState(PAGE_ROWS);
  const { search, state, projectId } = filter;
  const { data, last, error } = useLive<Queue>(
    pathWith("queue", {
      limit,
      search,
      projectId: projectId || undefined,
      ...(state === NEEDS_YOU ? { needsPerson: true } : { status: state || undefined }),
    }),
  );
  const isFiltered = Object.values(filter).some(Boolean);
  const needing = isFiltered ? 0 : last?.needing;
  useEffect(() => {
    document.title = `${needing ? `(${needing}) ` : ""}Sluice review`;
  }, [needing]);
  const shown = error ? data : last;
  const neighbours = useNeighbours(data, current);
  const more = shown ? shown.total - shown.workItems.length : 0;
  return (
    <nav class="queue" aria-label="Queue">
      <header>
        <strong>Sluice review</strong>
        <input
          type="search"
          aria-label="Search"
          placeholder="Search"
          value={search}
          onInput={(event) => setFilter({ ...filter, search: event.currentTarget.value })}
        />
        <select
          aria-label="Status"
          value={state}
          onChange={(event) => setFilter({ ...filter, state: event.currentTarget.value })}
        >
          <option value="">open</option>
          {STATES.map((each) => (
            <option key={each} value={each}>
              {each.replace("_", " ")}
            </option>
          ))}
        </select>
        <select
          aria-label="Project"
          value={projectId}
          onChange={(event) => setFilter({ ...filter, projectId: event.currentTarget.value })}
        >
          <option value="">all projects</option>
          {last?.projects.map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
      </header>
      {error && <Failure error={error} />}
      <ul aria-busy={!data}>
        {shown?.workItems.map((item) => (
          <Row
            key={item.id}
            item={item}
            isCurrent={item.id === current}
            rel={neighbours.get(item.id)}
          />
        ))}
        {!shown && !error && <li class="hint">Loading…</li>}
        {data?.total === 0 && (
          <li class="hint">
            {isFiltered
              ? "No work matches these filters."
              : "No work is open. It appears here as soon as an agent submits it."}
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

/** A verdict moves an item in the queue, so its neighbours are those it had when it was opened. */
function useNeighbours(queue: Queue | undefined, current: string): Map<string | undefined, string> {
  const ids = queue?.workItems.map(({ id }) => id) ?? [];
  const opened = useMemo(() => ids, [current, ids.length === 0]);
  const order = [...new Set([...opened, ...ids])].filter(
    (id) => id === current || ids.includes(id),
  );
  const at = order.indexOf(current);
  return new Map([
    [order[at - 1], "prev"],
    [order[at + 1], "next"],
  ]);
}

function Row(props: { item: QueueRow; isCurrent: boolean; rel?: string }): JSX.Element {
  const { item, isCurrent, rel } = props;
  return (
    <li>
      <a
        href={`#${item.id}`}
        rel={rel}
        title={item.needsPerson}
        aria-current={isCurrent ? "page" : undefined}
      >
        <span class="title">{visible(item.title)}</span>
        <span class="muted">
          {item.id} · v{item.version} · {item.projectId} · {visible(item.submittedBy)}
        </span>
        <span class="badges">
          {item.needsPerson && <Badge kind={NEEDS_YOU} />}
          <Standing item={item} />
        </span>
      </a>
    </li>
  );
}

export function Standing({ item }: { item: QueueRow }): JSX.Element {
  return (
    <>
      <Badge kind={item.status} />
      {item.isArchived && <Badge kind="archived" />}
      {item.priority && <Badge kind={`${item.priority}_priority`} />}
    </>
  );
}
