// What all actions share, so that a tool's file holds only its fields and its requests.
import { type Action, action, type Effect } from "@mcp-sluice/kit";
import { z } from "zod";
import type { Client } from "./google/client.js";
import { runSession, type Session } from "./google/session.js";
import type { Settings } from "./settings.js";
import { openSpreadsheet, type Spreadsheet } from "./spreadsheet/spreadsheet.js";

/**
 * A call may sit out a one-minute quota, so it takes none of the slots that other toolsets need.
 * A deadline on the whole call would report a mere wait as a change in doubt, so there is none.
 * The client limits each request and each wait instead.
 */
export const TOOL_DEFAULTS = { timeoutMs: Infinity, waits: true, listParams: [] };

const spreadsheet = z.string().meta({ description: "Id or URL", "x-aliases": ["spreadsheetId"] });
const dryRun = z.boolean().optional();

type Define<Subject> = <Fields extends z.ZodRawShape>(
  fields: Fields,
  run: (input: z.output<z.ZodObject<Fields>>, subject: Subject) => Promise<unknown>,
) => Action;

/** Each defines an action with that effect, on the spreadsheet that the call names. */
export interface Actions extends Record<Effect, Define<Spreadsheet>> {
  /** For the few actions that name no spreadsheet. */
  account: Record<"read" | "write", Define<Session>>;
}

export function createActions(client: Client, settings: Settings): Actions {
  function definer<Subject>(
    effect: Effect,
    common: z.ZodRawShape,
    open: (session: Session, input: Record<string, unknown>) => Subject,
  ): Define<Subject> {
    return (fields, run) => {
      const shape: z.ZodRawShape = {
        ...common,
        ...fields,
        ...(effect !== "read" && { dry_run: dryRun }),
      };
      return action({
        effect,
        input: z.object(shape),
        run: (input, { signal }) =>
          runSession(client, { settings, signal, dryRun: input.dry_run === true }, (session) =>
            // The kit has parsed the input with a shape that includes these fields.
            run(input as Parameters<typeof run>[0], open(session, input)),
          ),
      });
    };
  }

  const onSpreadsheet = (effect: Effect): Define<Spreadsheet> =>
    definer(effect, { spreadsheet }, (session, input) =>
      openSpreadsheet(session, String(input.spreadsheet)),
    );
  const onAccount = (effect: Effect): Define<Session> => definer(effect, {}, (session) => session);
  return {
    read: onSpreadsheet("read"),
    write: onSpreadsheet("write"),
    destroy: onSpreadsheet("destroy"),
    account: { read: onAccount("read"), write: onAccount("write") },
  };
}
