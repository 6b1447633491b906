import type { Kept } from "../record.js";

export interface HookEditor {
  /** The text with a hook that runs these words, in place of any older one. */
  add(text: string, words: string[], kept: Kept): string;
  remove(text: string, kept: Kept): string;
}
