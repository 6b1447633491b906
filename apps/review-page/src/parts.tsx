import MarkdownIt from "markdown-it";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";

// With `html` off, tags are escaped. An image would tell its host that the page was opened.
const markdown = new MarkdownIt({ html: false, breaks: true }).disable(["image", "reference"]);
markdown.validateLink = (url) => /^https?:\/\//i.test(url);

export function Markdown({ text }: { text: string }): JSX.Element {
  const html = useMemo(() => markdown.render(text), [text]);
  return <div class="prose" dangerouslySetInnerHTML={{ __html: html }} />;
}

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
