import type { Budget } from "../../contract/budget.js";

/**
 * Gives the lines of a map, and may be asked several times. It keeps to the `usual` room unless that
 * would leave out what a reader cannot do without, and never takes more than `most`.
 */
export type Drawing = (usual: Budget, most: Budget) => string[];

/**
 * A map whose slow work is done. `title` is the sentence with which it begins. It suggests parameters
 * of `read_result` only if the result `isStored`.
 */
export type Mapped = (title: string, isStored: boolean) => Drawing;
