import { expect } from "vitest";
import { ME } from "../simulator/drive.js";
import { SALES } from "../simulator/index.js";
import { WHEN } from "../support/answers.js";
import { has, refused } from "./matchers.js";

const [ANN, TEAM] = ["ann@example.com", "team@example.com"];
const owner = { permission_id: "me", type: "user", role: "owner", who: ME };
const ann = (role) => ({ permission_id: "p101", type: "user", role, who: ANN });
const team = { permission_id: "p102", type: "group", role: "writer", who: TEAM };
const link = (role) => ({ permission_id: "anyoneWithLink", type: "anyone", role, who: null });

const comment_id = "c101";
const said = (content, action) => ({ author: "Robot", created: WHEN, content, action });
const latest = { revision_id: "9", modified: WHEN, author: "Ann" };
const noSpreadsheet = { spreadsheet: null };

export const DRIVE = {
  "access is given, changed and taken away, with an email only where one is asked for": [
    ["sharing.share", { email: ANN, role: "reader" }, ann("reader")],
    ["sharing.share", { email: TEAM, role: "writer", group: true, notify: true }, team],
    (state) => expect.soft(state.emails).toEqual([TEAM]),
    ["sharing.update_permission", { permission_id: "p101", role: "commenter" }, ann("commenter")],
    ["sharing.list_permissions", {}, [owner, ann("commenter"), team]],
    ["sharing.remove_permission", { permission_id: "p101" }],
    ["sharing.list_permissions", {}, [owner, team]],
  ],

  "there is one public link, which no search finds": [
    ["sharing.set_link_sharing", { role: "reader" }, link("reader")],
    ["sharing.set_link_sharing", { role: "writer" }, link("writer")],
    ["sharing.list_permissions", {}, [owner, link("writer")]],
    (state) => expect.soft(state.files[0].permissions[1].allowFileDiscovery).toBe(false),
    ["sharing.set_link_sharing", { role: "none" }],
    ["sharing.list_permissions", {}, [owner]],
  ],

  "a transfer leaves the old owner as a writer": [
    ["sharing.transfer_ownership", { email: ANN }, ann("owner")],
    ["sharing.list_permissions", {}, [{ ...owner, role: "writer" }, ann("owner")]],
  ],

  "a thread is edited, answered, resolved, reopened and deleted": [
    ["comments.add", { content: "Why?" }, has({ comment_id, resolved: false })],
    ["comments.add", { content: "When?" }, has({ comment_id: "c102" })],
    ["comments.update", { comment_id, content: "How?" }, has({ content: "How?" })],
    ["comments.add_reply", { comment_id, content: "So" }, said("So")],
    ["comments.resolve", { comment_id }, said("")],
    ["comments.list", {}, [has({ resolved: true }), has({ resolved: false })]],
    ["comments.reopen", { comment_id, content: "No" }, said("No")],
    [
      "comments.get",
      { comment_id },
      {
        comment_id,
        ...said("How?"),
        resolved: false,
        replies: [said("So"), said("", "resolve"), said("No", "reopen")],
      },
    ],
    ["comments.delete", { comment_id }],
    ["comments.list", {}, [has({ content: "When?" })]],
  ],

  "revisions are listed, with a warning that some may be missing": [
    ["versions.list_revisions", {}, [has({ revision_id: "1", author: null }), latest], "older"],
    ["versions.get_revision", { revision_id: "9" }, latest],
    ["versions.get_revision", { revision_id: "2" }, refused("NOT_FOUND", "2")],
  ],

  "a snapshot keeps the old cells, is closed to the organisation, and goes to the trash": [
    ["versions.create_snapshot", { title: "Before" }, has({ id: "file101", title: "Before" })],
    ["dimensions.move", { range: "2:2", before: 1 }],
    ["values.read", { spreadsheet: "file101" }, SALES],
    ["sharing.list_permissions", { spreadsheet: "file101" }, [owner]],
    ["spreadsheet.copy", { spreadsheet: "file101" }, has({ id: "file102" })],
    ["versions.create_snapshot", { spreadsheet: "book2" }, has({ id: "file103" })],
    ["versions.list_snapshots", {}, [has({ id: "file101" })]],
    [
      "versions.delete_snapshot",
      { snapshot_id: "file103" },
      refused("NOT_FOUND", "not a snapshot"),
    ],
    ["versions.delete_snapshot", { snapshot_id: "file101" }, { trashed: "file101" }],
    ["versions.list_snapshots", {}, []],
    (state) => expect.soft(state.files[2]).toMatchObject({ id: "file101", trashed: true }),
  ],

  "a search says what it may have missed": [
    ["spreadsheet.list", noSpreadsheet, [has({ id: "book1" }), has({ id: "book2" })]],
    ["spreadsheet.list", { ...noSpreadsheet, title: "udget" }, [], "by prefix"],
    (state) => Object.assign(state, { hasTooManyDrives: true }),
    ["spreadsheet.list", noSpreadsheet, expect.any(Array), "files may be missing"],
    ["versions.list_snapshots", {}, [], "files may be missing"],
  ],
};
