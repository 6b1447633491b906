import { CamelCasePlugin, type Dialect, Kysely } from "kysely";
import { wholeText } from "./whole-text.js";

/** A Kysely that writes names and text as they are stored. */
export function kyselyOn(dialect: Dialect): Kysely<unknown> {
  return new Kysely({ dialect, plugins: [new CamelCasePlugin(), wholeText] });
}
