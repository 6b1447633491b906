import type { ItemView } from "@mcp-sluice/tools-review/private";
import type { JSX } from "preact";
import { useEffect, useErrorBoundary, useState } from "preact/hooks";
import { messageOf, useLive } from "./api.js";
import { Changes } from "./changes.js";
import { Conversation } from "./conversation.js";
import { VerdictBar } from "./forms.js";
import { Badge, Counts, Markdown } from "./parts.js";

/** Which version is shown, and which it is compared with. Zero is the newest, and none. */
type Range = { version: number; from: number };

export function Item({ id }: { id: string }): JSX.Element {
  const [range, setRange] = useState<Range>({ version: 0, from: 0 });
  const [tab, setTab] = useState<"changes" | "conversation">("changes");
  const [isSplit, setSplit] = useState(false);
  const query = Object.entries(range).flatMap(([name, value]) => (value ? `${name}=${value}` : []));
  const path = `items/${encodeURIComponent(id)}?${query.join("&")}`;
  const { data: view, error } = useLive<ItemView>(path);
  // An update must never replace the text under a person who is about to approve it.
  useEffect(() => {
    if (view && !range.version) setRange({ version: view.shownVersion, from: 0 });
  }, [view, range]);

  const [crash] = useErrorBoundary();
  const problem = crash ? `This work cannot be drawn: ${messageOf(crash)}` : error;

  if (!view || crash) {
    return (
      <main class="empty">
        <h1 aria-live="polite">{problem ?? "Loading…"}</h1>
        <a href="#">Back to the queue</a>
      </main>
    );
  }
  const { workItem: item, shownVersion } = view;
  const isOpen = item.version === shownVersion && item.status !== "merged";
  return (
    <main>
      <div class="scroller">
        <Heading view={view} />
        <div class="toolbar">
          <button
            type="button"
            class="tab"
            aria-pressed={tab === "changes"}
            onClick={() => setTab("changes")}
          >
            Changes
          </button>
          <button
            type="button"
            class="tab"
            aria-pressed={tab === "conversation"}
            onClick={() => setTab("conversation")}
          >
            Conversation <span class="muted">{view.conversation.length}</span>
          </button>
          <span class="controls" hidden={tab !== "changes"}>
            <VersionPicker view={view} range={range} onChange={setRange} />
            <button
              type="button"
              class="wide"
              aria-pressed={isSplit}
              onClick={() => setSplit(!isSplit)}
            >
              Side by side
            </button>
          </span>
        </div>
        <div hidden={tab !== "changes"}>
          <Changes path={path} view={view} isSplit={isSplit} isOpen={isOpen} />
        </div>
        {tab === "conversation" && <Conversation view={view} />}
      </div>
      {item.version > shownVersion && (
        <p class="newer" role="status">
          This is version {shownVersion}. The newest is version {item.version}.
          <button
            type="button"
            onClick={() => setRange({ version: item.version, from: shownVersion })}
          >
            Show what changed
          </button>
        </p>
      )}
      <VerdictBar view={view} isOpen={isOpen} />
    </main>
  );
}

function Heading({ view: { workItem: item, git } }: { view: ItemView }): JSX.Element {
  return (
    <header class="heading">
      <a class="narrow" href="#">
        ← Queue
      </a>
      <h1>{item.title}</h1>
      <p class="facts">
        <Badge kind={item.status} />
        <span>
          {item.id} by {item.submittedBy} in {item.projectId}
        </span>
        {git?.branch && <code>{git.branch}</code>}
        {git?.baseCommit && (
          <span>
            based on <code>{git.baseCommit.slice(0, 8)}</code>
          </span>
        )}
        {git && <Counts {...git} />}
      </p>
      {item.description && <Markdown text={item.description} />}
      {item.needsPerson && <p class="note">{item.needsPerson}</p>}
    </header>
  );
}

function VersionPicker(props: {
  view: ItemView;
  range: Range;
  onChange: (range: Range) => void;
}): JSX.Element {
  const { view, range, onChange } = props;
  const numbers = view.versions.map(({ version }) => version);
  return (
    <>
      <select
        aria-label="Version"
        value={range.version}
        onChange={(event) => onChange({ version: Number(event.currentTarget.value), from: 0 })}
      >
        {numbers.map((number) => (
          <option key={number} value={number}>
            Version {number}
          </option>
        ))}
      </select>
      <select
        aria-label="Compare with"
        value={range.from}
        onChange={(event) => onChange({ ...range, from: Number(event.currentTarget.value) })}
      >
        <option value={0}>All of it</option>
        {numbers
          .filter((number) => number < range.version)
          .map((number) => (
            <option key={number} value={number}>
              Since version {number}
            </option>
          ))}
      </select>
    </>
  );
}
