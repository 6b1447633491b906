import type { ItemView } from "@mcp-sluice/tools-review/private";
import type { ComponentChildren, JSX } from "preact";
import { go, type Route } from "./route.js";

interface Props {
  view: ItemView;
  route: Route;
  /** Further controls for the changes. */
  children: ComponentChildren;
}

export function Toolbar({ view, route, children }: Props): JSX.Element {
  const { id, from = 0, version = view.shownVersion } = route;
  const numbers = view.versions.map((each) => each.version);
  const tab = (name: Route["tab"], label: ComponentChildren): JSX.Element => (
    <button
      type="button"
      class="tab"
      aria-pressed={route.tab === name}
      onClick={() => go({ ...route, tab: name })}
    >
      {label}
    </button>
  );
  return (
    <div class="toolbar">
      {tab(undefined, "Changes")}
      {tab(
        "conversation",
        <>
          Conversation <span class="muted">{view.conversation.length}</span>
        </>,
      )}
      <span class="controls" hidden={route.tab !== undefined}>
        <select
          aria-label="Version"
          value={version}
          onChange={(event) => go({ id, version: Number(event.currentTarget.value) })}
        >
          {numbers.map((number) => (
            <option key={number} value={number}>
              Version {number}
            </option>
          ))}
        </select>
        <select
          aria-label="Compare with"
          value={from}
          onChange={(event) => go({ id, version, from: Number(event.currentTarget.value) })}
        >
          <option value={0}>All of it</option>
          {numbers
            .filter((number) => number < version)
            .map((number) => (
              <option key={number} value={number}>
                Since v{number}
              </option>
            ))}
        </select>
        {children}
      </span>
    </div>
  );
}
