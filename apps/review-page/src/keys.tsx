// Each key moves the focus, so Enter, Tab and screen readers go on from there as usual.
import type { JSX } from "preact";
import { allFiles, firstInView, goToFile, offsetOf } from "./screen.js";

type Way = 1 | -1;

const KEYS: [keys: string[], does: string, act: (way: Way) => void][] = [
  [["j", "k"], "Next or previous line", (way) => focusOn(nextOf(".gutter", way), "nearest")],
  [["n", "p"], "Next or previous file", (way) => goToFile(nextOf("section.file", way))],
  [["c", "C"], "Next or previous comment", goToComment],
  [["]", "["], "Next or previous work item", openItem],
  [["r"], "Mark the file as read", () => fileAtHand()?.querySelector("input")?.click()],
  [["v"], "Write your verdict", () => focusOn(document.querySelector(".verdict textarea"))],
  [["/"], "Search the queue", () => focusOn(document.querySelector(".queue [type=search]"))],
];

export function onKey(event: KeyboardEvent): void {
  const { target, key } = event;
  const isTyping = target instanceof Element && target.matches("textarea, select, [type=search]");
  // Many keyboards write a bracket with AltGr, which Windows reports as Ctrl and Alt.
  if (isTyping || event.metaKey || (event.ctrlKey && !event.altKey)) return;
  const [keys, , act] = KEYS.find(([names]) => names.includes(key)) ?? [];
  if (!keys || !act) return;
  event.preventDefault();
  act(key === keys[0] ? 1 : -1);
}

function focusOn(element?: HTMLElement | null, block?: ScrollLogicalPosition): void {
  element?.focus({ preventScroll: true });
  if (block) element?.scrollIntoView({ block });
}

/** The line, comment or file that has the focus, unless it has been scrolled out of sight. */
function focusInView(): Element | undefined {
  const focused = document.activeElement?.closest(".gutter, .card, section.file");
  const isInView =
    focused && offsetOf(focused) >= -1 && focused.getBoundingClientRect().top < window.innerHeight;
  return isInView ? focused : undefined;
}

function nextOf(selector: string, way: Way): HTMLElement | undefined {
  const from = focusInView();
  const isAhead = (element: Element): boolean =>
    from
      ? (from.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0
      : offsetOf(element) >= 0;
  const all = [...document.querySelectorAll<HTMLElement>(selector)].filter(
    (element) => element !== from && element.checkVisibility(),
  );
  return way > 0 ? all.find(isAhead) : all.findLast((element) => !isAhead(element));
}

/** After the last comment comes the first again. */
export function goToComment(way: Way): void {
  const all = [...document.querySelectorAll<HTMLElement>(".card")];
  const wrapped = all.filter((card) => card.checkVisibility()).at(way > 0 ? 0 : -1);
  focusOn(nextOf(".card", way) ?? wrapped, "center");
}

function fileAtHand(): Element | undefined {
  return focusInView()?.closest("section.file") ?? firstInView(allFiles());
}

function openItem(way: Way): void {
  const link = document.querySelector<HTMLElement>(`.queue [rel=${way > 0 ? "next" : "prev"}]`);
  link?.click();
  link?.scrollIntoView({ block: "nearest" });
}

export function KeyHelp(): JSX.Element {
  const rows = [
    ...KEYS,
    [["Enter"], "Comment on the line, or fold the file"],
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
