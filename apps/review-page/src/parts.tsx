import type { Location } from "@mcp-sluice/tools-review/private";
import type { JSX } from "preact";
import { loadAgain } from "./api.js";
import { visible } from "./visible.js";

export function Badge({ kind }: { kind: string }): JSX.Element {
  return <span class={`badge ${kind}`}>{kind.replaceAll("_", " ")}</span>;
}

export function Counts(counts: { additions: number; deletions: number }): JSX.Element {
  return (
    <span class="counts">
      <span class="plus">+{counts.additions}</span> <span class="minus">−{counts.deletions}</span>
    </span>
  );
}

export function Time({ at }: { at: string }): JSX.Element {
  const shown = new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return <time dateTime={at}>{shown}</time>;
}

/** A load that failed. */
export function Failure({ error }: { error: string }): JSX.Element {
  return (
    <p class="failure" role="alert">
      {error}
      <button type="button" onClick={loadAgain}>
        Try again
      </button>
    </p>
  );
}

export function Code({ text, kind }: { text: string; kind: string }): JSX.Element {
  return <pre class={kind}>{text.split("\n").map(visible).join("\n")}</pre>;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** As in "old line 4–5". It is empty for a location with no line. */
export function nameLines({ startLine, endLine, side }: Location = {}): string {
  const lines = [...new Set([startLine, endLine])].filter(Boolean).join("–");
  return lines && `${side === "old" ? "old " : ""}line ${lines}`;
}

export function namePlace(location: Location = {}): string {
  const parts = [location.file, nameLines(location), location.section];
  return visible(parts.filter(Boolean).join(" · "));
}
