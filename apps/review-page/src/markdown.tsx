import MarkdownIt from "markdown-it";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";

// In talk about code these are part of a name or a path, as in `__init__.py` and `src/**/*.ts`.
const NO_EMPHASIS = /_+|(?<=\/)\*+|\*+(?=\/)/y;

// With `html` off, tags are escaped. An image would tell its host that the page was opened.
const markdown = new MarkdownIt({ html: false, breaks: true }).disable(["image", "reference"]);
markdown.validateLink = (url) => /^https?:\/\//i.test(url);
markdown.inline.ruler.before("emphasis", "names", (state, isSilent) => {
  NO_EMPHASIS.lastIndex = state.pos;
  const [signs] = NO_EMPHASIS.exec(state.src) ?? [];
  if (!signs) return false;
  if (!isSilent) state.pending += signs;
  state.pos += signs.length;
  return true;
});

export function Markdown({ text }: { text: string }): JSX.Element {
  const html = useMemo(() => markdown.render(text), [text]);
  return <div class="prose" dangerouslySetInnerHTML={{ __html: html }} />;
}
