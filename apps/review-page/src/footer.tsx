// What a person must know at the moment of giving a verdict, and the means to give it.
import type { ItemView } from "@mcp-sluice/tools-review/private";
import type { JSX } from "preact";
import { goToComment } from "./keys.js";
import { threadsOn } from "./notes.js";
import { Failure } from "./parts.js";
import { go, type Route } from "./route.js";
import { isUntouched } from "./thread.js";
import { VerdictBar } from "./writing/verdict-bar.js";

interface Props {
  view: ItemView;
  route: Route;
  isShown: boolean;
  unsent: number;
  /** Why the last load failed. */
  problem?: string;
}

export function Footer({ view, route, isShown, unsent, problem }: Props): JSX.Element {
  const { workItem: item, shownVersion } = view;
  const threads = threadsOn(view);
  const having = (status: string): number =>
    threads.filter((each) => each.status === status).length;
  const tally = Object.entries({
    open: having("pending"),
    rejected: having("rejected"),
    "accepted in part": having("partially_accepted"),
    "accepted with lines unchanged": threads.filter(isUntouched).length,
    "not sent": unsent,
  }).flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : []));
  return (
    <footer>
      {problem && <Failure error={problem} />}
      {item.version > (route.version ?? shownVersion) && (
        <p class="newer" role="status">
          This is version {shownVersion}. The newest is version {item.version}.
          <button
            type="button"
            onClick={() => go({ id: route.id, version: item.version, from: shownVersion })}
          >
            Show what changed
          </button>
        </p>
      )}
      {tally.length > 0 && (
        <p class="tally">
          <span>Comments: {tally.join(", ")}.</span>
          <button type="button" class="small" onClick={() => goToComment(1)}>
            Next comment
          </button>
        </p>
      )}
      <VerdictBar view={view} isShown={isShown} />
    </footer>
  );
}
