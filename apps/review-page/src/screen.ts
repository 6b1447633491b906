// Where the reader is. The bars that stay at the top cover what is under them, and each element's
// `scroll-margin-top` says how far down that reaches.
import { useLayoutEffect, useState } from "preact/hooks";
import { store, stored } from "./stored.js";

const SAVE_AFTER_MS = 150;

/** How far below the bars an element begins. It is negative once it has scrolled under them. */
export function offsetOf(element: Element): number {
  const covered = Number.parseFloat(getComputedStyle(element).scrollMarginTop);
  return Math.round(element.getBoundingClientRect().top - covered);
}

export function allFiles(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>("section.file")];
}

/** The first of these whose end has not yet scrolled under the bars. */
export function firstInView<Box extends HTMLElement>(boxes: Box[]): Box | undefined {
  return boxes.find((box) => offsetOf(box) + box.offsetHeight > 0);
}

export function goToFile(file: Element | undefined): void {
  file?.querySelector("button")?.focus({ preventScroll: true });
  file?.scrollIntoView();
}

/** Returns the name of the file in view, and comes back to the same spot when `key` does. */
export function useFileInView(key: string | undefined): string | undefined {
  const [name, setName] = useState<string>();
  useLayoutEffect(() => {
    if (key === undefined) return undefined;
    const spot = stored<{ name?: string; offset: number }>(key, { offset: 0 });
    const file = allFiles().find(({ dataset }) => dataset.path === spot.name);
    window.scrollBy(0, file ? offsetOf(file) - spot.offset : -window.scrollY);

    let timer = 0;
    const save = (): void => {
      const inView = firstInView(allFiles());
      setName(inView?.dataset.path);
      const isMoved = inView && window.scrollY > 0;
      store(key, isMoved ? { name: inView.dataset.path, offset: offsetOf(inView) } : "");
    };
    const onScroll = (): void => {
      clearTimeout(timer);
      timer = window.setTimeout(save, SAVE_AFTER_MS);
    };
    window.addEventListener("scroll", onScroll);
    return () => {
      clearTimeout(timer);
      window.removeEventListener("scroll", onScroll);
    };
  }, [key]);
  return name;
}

/** Call it before a change of layout, and its result after: the hunk in view then stays in place. */
export function holdHunk(within: ParentNode): () => void {
  const hunks = [...within.querySelectorAll<HTMLElement>(".chunk.changed")];
  const hunk = firstInView(hunks.filter((each) => each.checkVisibility())) ?? hunks.at(-1);
  const before = hunk ? offsetOf(hunk) : 0;
  return () => hunk?.isConnected && window.scrollBy(0, offsetOf(hunk) - before);
}
