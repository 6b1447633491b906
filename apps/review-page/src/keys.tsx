// Each key moves the focus, so Enter, Tab and screen readers go on from there as usual.
import type { JSX } from "preact";

const KEYS: [keys: string[], does: string, selector: string][] = [
  [["j", "k"], "Next or previous line", ".gutter"],
  [["n", "p"], "Next or previous file", ".file-name"],
  [["]", "["], "Next or previous work item", ".queue a"],
  [["v"], "Write your verdict", ".verdict textarea"],
];

export function onKey(event: KeyboardEvent): void {
  const isTyping = event.target instanceof Element && event.target.matches("textarea, select");
  if (isTyping || event.ctrlKey || event.metaKey) return;
  const [keys, , selector] = KEYS.find(([names]) => names.includes(event.key)) ?? [];
  if (!keys || !selector) return;
  event.preventDefault();
  const all = [...document.querySelectorAll<HTMLElement>(selector)];
  const from = document.activeElement ?? document.body;
  const lies = (way: number) => (element: Element) => from.compareDocumentPosition(element) & way;
  const next =
    event.key === keys[0]
      ? all.find(lies(Node.DOCUMENT_POSITION_FOLLOWING))
      : all.findLast(lies(Node.DOCUMENT_POSITION_PRECEDING));
  const target = next ?? (all.some((element) => element === from) ? undefined : all[0]);
  target?.focus();
  if (target?.matches(".file-name")) target.closest("section")?.scrollIntoView();
}

export function KeyHelp(): JSX.Element {
  const rows = [
    ...KEYS,
    [["Enter"], "Open the item, or comment on the line"],
    [["Shift", "Click"], "Extend a comment to this line"],
    [["Ctrl", "Enter"], "Send a comment"],
  ] as const;
  return (
    <dl class="keys">
      {rows.map(([keys, does]) => (
        <div key={does}>
          <dt>
            {keys.map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
          </dt>
          <dd>{does}</dd>
        </div>
      ))}
    </dl>
  );
}
