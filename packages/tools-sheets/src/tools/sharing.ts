import { searchHint } from "@mcp-sluice/internal/mcp";
import { defineTool, type Tool } from "@mcp-sluice/kit";
import { z } from "zod";
import { type Actions, TOOL_DEFAULTS } from "../actions.js";
import { notFound } from "../errors.js";
import { email, flag, text } from "../fields.js";
import {
  addPermission,
  closeLink,
  listPermissions,
  removePermission,
  requireFlag,
  setRole,
} from "../google/permissions.js";
import type { Spreadsheet } from "../spreadsheet/spreadsheet.js";

const role = z.enum(["reader", "commenter", "writer"]);
const permission_id = text;

function requirePublicLinks({ settings }: Spreadsheet): void {
  requireFlag(
    settings.allowPublicLinks,
    "open a spreadsheet to anyone with the link",
    "--sheets-allow-public-links",
  );
}

export const sharingTool = ({ read, write, destroy }: Actions): Tool =>
  defineTool({
    ...TOOL_DEFAULTS,
    name: "sheets_sharing",
    title: "Sharing",
    meta: searchHint("spreadsheet permissions"),
    description: "See and change who can open a spreadsheet.",
    actions: {
      list_permissions: read({}, (_input, book) => listPermissions(book)),

      share: write(
        {
          email,
          role,
          group: flag.describe("The email is a group's"),
          notify: flag.describe("Send an email"),
        },
        (input, book) =>
          addPermission(
            book,
            { type: input.group ? "group" : "user", role: input.role, emailAddress: input.email },
            { sendNotificationEmail: input.notify ?? false },
          ),
      ),

      update_permission: write({ permission_id, role }, async (input, book) => {
        const found = (await listPermissions(book)).find(
          (each) => each.permission_id === input.permission_id,
        );
        if (!found) {
          throw notFound(
            `There is no permission ${input.permission_id}.`,
            "Take one from list_permissions.",
          );
        }
        if (found.type === "anyone") requirePublicLinks(book);
        return setRole(book, found.permission_id, input.role);
      }),

      remove_permission: destroy({ permission_id }, (input, book) =>
        removePermission(book, input.permission_id),
      ),

      set_link_sharing: write({ role: z.enum([...role.options, "none"]) }, async (input, book) => {
        if (input.role === "none") return closeLink(book);
        requirePublicLinks(book);
        const link = (await listPermissions(book)).find(({ type }) => type === "anyone");
        if (link) return setRole(book, link.permission_id, input.role);
        return addPermission(book, { type: "anyone", role: input.role, allowFileDiscovery: false });
      }),

      transfer_ownership: destroy({ email }, (input, book) => {
        requireFlag(
          book.settings.allowOwnershipTransfer,
          "give a spreadsheet away",
          "--sheets-allow-ownership-transfer",
        );
        return addPermission(
          book,
          { type: "user", role: "owner", emailAddress: input.email },
          { transferOwnership: true },
        );
      }),
    },
  });
