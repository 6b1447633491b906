import { expect } from "vitest";
import { WHEN } from "../support/answers.js";

const FILE = "/drive/v3/files/book1";
const mimeType = "application/vnd.google-apps.spreadsheet";
const drives = { supportsAllDrives: "true" };
const withFields = { fields: expect.any(String) };
const sharing = { ...drives, ...withFields };

const listed = [{ id: "file2", title: "Other", created: WHEN, modified: WHEN }];
const permission = { permission_id: "p1", type: "user", role: "writer", who: "ann@example.com" };
const email = "bob@example.com";
const post = { author: "Ann", created: WHEN };
const comment_id = "c1";
const thread = {
  comment_id,
  ...post,
  content: "Why?",
  resolved: true,
  replies: [{ ...post, content: "Fixed", action: "resolve" }],
};
const replied = (body) => ({ sends: [`POST ${FILE}/comments/c1/replies`, withFields, body] });
const revision = { revision_id: "5", modified: WHEN, author: "Ann" };

export const DRIVE = [
  ["spreadsheet.list", { spreadsheet: null, title: "Oth" }, { gives: listed }],
  [
    "spreadsheet.create",
    {
      spreadsheet: null,
      title: "Plan",
      folder: "https://drive.google.com/drive/u/0/folders/f-1?usp=sharing",
    },
    {
      sends: ["POST /drive/v3/files", drives, { name: "Plan", mimeType, parents: ["f-1"] }],
      gives: {
        id: "file2",
        title: "Plan",
        url: "https://docs.google.com/spreadsheets/d/file2/edit",
      },
    },
  ],
  [
    "spreadsheet.copy",
    { title: "Plan" },
    {
      sends: [
        `POST ${FILE}/copy`,
        drives,
        {
          name: "Plan",
          mimeType,
          appProperties: { sluiceSnapshotOf: null, sluiceSnapshotVersion: null },
        },
      ],
    },
  ],

  ["sharing.list_permissions", {}, { gives: [permission] }],
  [
    "sharing.share",
    { email, role: "reader" },
    {
      sends: [
        `POST ${FILE}/permissions`,
        { ...sharing, sendNotificationEmail: "false" },
        { type: "user", role: "reader", emailAddress: email },
      ],
      gives: permission,
    },
  ],
  [
    "sharing.update_permission",
    { permission_id: "p1", role: "commenter" },
    { sends: [`PATCH ${FILE}/permissions/p1`, sharing, { role: "commenter" }] },
  ],
  [
    "sharing.remove_permission",
    { permission_id: "p1" },
    { sends: [`DELETE ${FILE}/permissions/p1`, drives, undefined] },
  ],
  [
    "sharing.set_link_sharing",
    { role: "reader" },
    {
      sends: [
        `POST ${FILE}/permissions`,
        sharing,
        { type: "anyone", role: "reader", allowFileDiscovery: false },
      ],
    },
  ],
  [
    "sharing.transfer_ownership",
    { email },
    {
      sends: [
        `POST ${FILE}/permissions`,
        { ...sharing, transferOwnership: "true" },
        { type: "user", role: "owner", emailAddress: email },
      ],
    },
  ],

  ["comments.list", {}, { gives: [thread] }],
  ["comments.get", { comment_id }, { gives: thread }],
  [
    "comments.add",
    { content: "Why?" },
    { sends: [`POST ${FILE}/comments`, withFields, { content: "Why?" }], gives: thread },
  ],
  [
    "comments.update",
    { comment_id, content: "How?" },
    { sends: [`PATCH ${FILE}/comments/c1`, withFields, { content: "How?" }] },
  ],
  ["comments.delete", { comment_id }, { sends: [`DELETE ${FILE}/comments/c1`, {}, undefined] }],
  [
    "comments.add_reply",
    { comment_id, content: "So" },
    { ...replied({ content: "So" }), gives: { ...post, content: "So" } },
  ],
  ["comments.resolve", { comment_id }, replied({ action: "resolve" })],
  ["comments.reopen", { comment_id, content: "No" }, replied({ action: "reopen", content: "No" })],

  ["versions.list_revisions", {}, { gives: [revision] }],
  ["versions.get_revision", { revision_id: 5 }, { gives: revision }],
  [
    "versions.export_version",
    { path: "now.xlsx" },
    { gives: { path: expect.stringMatching(/now\.xlsx$/), bytes: 8 } },
  ],
  [
    "versions.export_version",
    { path: "then.csv", revision_id: "5" },
    { gives: { path: expect.stringMatching(/then\.csv$/), bytes: 9 } },
  ],
  ["versions.list_snapshots", {}, { gives: listed }],
  [
    "versions.create_snapshot",
    {},
    {
      sends: [
        `POST ${FILE}/copy`,
        { ...drives, ignoreDefaultVisibility: "true" },
        {
          name: expect.stringMatching(/^Budget \(\d{4}-/),
          mimeType,
          appProperties: { sluiceSnapshotOf: "book1", sluiceSnapshotVersion: "1" },
        },
      ],
    },
  ],
  [
    "versions.delete_snapshot",
    { snapshot_id: "file2" },
    { sends: ["PATCH /drive/v3/files/file2", drives, { trashed: true }] },
  ],
];
