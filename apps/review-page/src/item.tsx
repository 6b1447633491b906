import type { ItemView } from "@mcp-sluice/tools-review/private";
import type { JSX } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf, pathWith, useLive } from "./api.js";
import { Changes } from "./changes.js";
import { Conversation } from "./conversation.js";
import { useReading } from "./file-list.js";
import { Footer } from "./footer.js";
import { Heading } from "./heading.js";
import { Failure } from "./parts.js";
import { addressOf, type Route } from "./route.js";
import { holdHunk } from "./screen.js";
import { store, useStored } from "./stored.js";
import { Toolbar } from "./toolbar.js";
import { useDrafts } from "./writing/drafts.js";

// The style sheet lays the file list beside the diff from this width, and over it below.
const ROOM_FOR_LIST = "(width >= 1200px)";

export function Item({ route }: { route: Route }): JSX.Element {
  const { id, version, from } = route;
  const path = pathWith(`items/${encodeURIComponent(id)}`, { version, from });
  const { data, last: view, error } = useLive<ItemView>(path);
  // An update must never replace the text under a person who is about to approve it.
  useLayoutEffect(() => {
    if (data && !version) location.replace(addressOf({ ...route, version: data.shownVersion }));
  }, [data, route]);
  const [crash] = useErrorBoundary();

  if (view && !crash) return <Loaded view={view} route={route} error={error} />;
  return (
    <main class="empty">
      {crash && <h1>This work cannot be drawn: {messageOf(crash)}</h1>}
      {!crash && (error ? <Failure error={error} /> : <h1 aria-live="polite">Loading…</h1>)}
      <a href="#">Back to the queue</a>
    </main>
  );
}

function Loaded(props: { view: ItemView; route: Route; error?: string }): JSX.Element {
  const { view, route, error } = props;
  // Until another version or comparison has come, the old diff must not stand under its label.
  const isShown =
    view.shownVersion === (route.version ?? view.shownVersion) && view.from === route.from;
  const { drafts, error: draftError } = useDrafts(view);
  const reading = useReading(view);
  const [hasList, setList] = useState(matchMedia(ROOM_FOR_LIST).matches);
  const isSplit = useStored("side-by-side", false);
  const restore = useRef<() => void>(undefined);
  useLayoutEffect(() => restore.current?.(), [isSplit]);
  const files = view.files ?? [];
  const problem = error ?? draftError;
  return (
    <main>
      <Heading view={view} isShown={isShown} />
      <Toolbar view={view} route={route}>
        <button
          type="button"
          aria-pressed={isSplit}
          onClick={() => {
            restore.current = holdHunk(document);
            store("side-by-side", !isSplit);
          }}
        >
          Side by side
        </button>
        {isShown && files.length > 1 && (
          <button
            type="button"
            title="The list of files, and how many you have read"
            aria-pressed={hasList}
            onClick={() => setList(!hasList)}
          >
            Files {files.filter(reading.isRead).length}/{files.length}
          </button>
        )}
      </Toolbar>
      <div class="body">
        {!isShown && !error && <p class="hint">Loading…</p>}
        {isShown && (
          <Changes
            key={`${view.shownVersion} ${view.from}`}
            view={view}
            drafts={drafts}
            reading={reading}
            isHidden={route.tab !== undefined}
            isSplit={isSplit}
            hasList={hasList && files.length > 1}
            onJump={() => setList(matchMedia(ROOM_FOR_LIST).matches)}
          />
        )}
        {isShown && route.tab && <Conversation view={view} />}
      </div>
      <Footer
        view={view}
        route={route}
        isShown={isShown}
        unsent={drafts.length}
        problem={problem}
      />
    </main>
  );
}
