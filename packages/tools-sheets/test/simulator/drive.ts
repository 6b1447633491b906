// The routes of the Drive API, in an organisation that opens each new file to all its members.
import { WHEN } from "../support/answers.js";
import { demand } from "./grid.js";

export const ME = "robot@example.com";

const FILE = "/drive/v3/files/(\\w+)";
// The smallest page, so that every listing of two things has to follow a token.
const PAGE_SIZE = 1;

function oneOf(list, id) {
  const found = list.find((item) => item.id === id);
  return demand(found, `Not found: ${id}.`, 404, "notFound");
}

const remove = (list, id) => void list.splice(list.indexOf(oneOf(list, id)), 1);

/** Files and their permissions on a shared drive are hidden from an app that does not ask. */
function fileFor(state, { query }, id) {
  demand(query.supportsAllDrives === "true", `File not found: ${id}.`, 404, "notFound");
  return oneOf(state.files, id);
}

function commentsFor(state, { query }, id) {
  demand(query.fields, "The 'fields' parameter is required for this method.", 400, "required");
  return oneOf(state.files, id).comments;
}

function page(key, items, { pageToken = "0" }) {
  const end = Number(pageToken) + PAGE_SIZE;
  const nextPageToken = end < items.length ? String(end) : undefined;
  return { [key]: items.slice(Number(pageToken), end), nextPageToken };
}

const metadataOf = ({ comments: _comments, revisions: _revisions, ...file }) => file;

const post = (state, content) => ({
  id: `c${state.newId()}`,
  author: { displayName: "Robot" },
  createdTime: WHEN,
  content,
});

const TERMS = [
  [/^mimeType = '(.*)'$/, (file, type) => file.mimeType === type],
  [/^trashed = false$/, (file) => !file.trashed],
  [/^name contains '(.*)'$/, (file, start) => file.name.startsWith(start)],
  [
    /^appProperties has \{ key='(.*)' and value='(.*)' \}$/,
    (file, key, value) => file.appProperties?.[key] === value,
  ],
];

function matches(file, term) {
  const [pattern, test] = demand(
    TERMS.find(([each]) => each.test(term)),
    `Invalid query: ${term}`,
  );
  return test(file, ...pattern.exec(term).slice(1));
}

export function newFile(id, name, more = {}) {
  return {
    id,
    name,
    mimeType: "application/vnd.google-apps.spreadsheet",
    createdTime: WHEN,
    modifiedTime: WHEN,
    permissions: [{ id: "me", type: "user", role: "owner", emailAddress: ME }],
    comments: [],
    revisions: [],
    ...more,
  };
}

export const DRIVE_ROUTES = {
  "GET /drive/v3/files"(state, { query }) {
    const terms = query.q.split(/ and (?![^{]*\})/);
    const found = state.files.filter((file) => terms.every((term) => matches(file, term)));
    const incompleteSearch = state.hasTooManyDrives && query.corpora === "allDrives";
    return { ...page("files", found.map(metadataOf), query), incompleteSearch };
  },

  [`GET ${FILE}`]: (state, request, id) => metadataOf(fileFor(state, request, id)),

  [`PATCH ${FILE}`]: (state, request, id) =>
    metadataOf(Object.assign(fileFor(state, request, id), request.body)),

  [`POST ${FILE}/copy`](state, request, id) {
    const source = fileFor(state, request, id);
    const { name = `Copy of ${source.name}`, appProperties, parents } = request.body;
    const marks = Object.entries({ ...source.appProperties, ...appProperties });
    const copy = newFile(`file${state.newId()}`, name, {
      parents,
      appProperties: Object.fromEntries(marks.filter(([, value]) => value !== null)),
    });
    if (request.query.ignoreDefaultVisibility !== "true") {
      copy.permissions.push({ id: "all", type: "domain", role: "reader", domain: "example.com" });
    }
    state.files.push(copy);
    state.books[copy.id] = structuredClone(state.books[id]);
    return metadataOf(copy);
  },

  [`GET ${FILE}/permissions`]: (state, request, id) =>
    page("permissions", fileFor(state, request, id).permissions, request.query),

  [`POST ${FILE}/permissions`](state, request, id) {
    const { permissions } = fileFor(state, request, id);
    const { body, query } = request;
    const isInvitation = body.type === "user" || body.type === "group";
    demand(isInvitation === "emailAddress" in body, "Only users and groups have an address.");
    demand(isInvitation || !query.sendNotificationEmail, "Only users and groups get an email.");
    if (body.role === "owner") {
      demand(query.transferOwnership === "true", "The transfer must be acknowledged.", 403);
      demand(query.sendNotificationEmail !== "false", "A transfer must send an email.", 403);
      permissions.find(({ role }) => role === "owner").role = "writer";
    }
    if (isInvitation && query.sendNotificationEmail !== "false") {
      state.emails.push(body.emailAddress);
    }
    permissions.push({ ...body, id: isInvitation ? `p${state.newId()}` : "anyoneWithLink" });
    return permissions.at(-1);
  },

  [`PATCH ${FILE}/permissions/(\\w+)`]: (state, request, id, permission) =>
    Object.assign(oneOf(fileFor(state, request, id).permissions, permission), request.body),

  [`DELETE ${FILE}/permissions/(\\w+)`]: (state, request, id, permission) =>
    remove(fileFor(state, request, id).permissions, permission),

  [`GET ${FILE}/comments`]: (state, request, id) =>
    page("comments", commentsFor(state, request, id), request.query),

  [`GET ${FILE}/comments/(\\w+)`]: (state, request, id, comment) =>
    oneOf(commentsFor(state, request, id), comment),

  [`POST ${FILE}/comments`](state, request, id) {
    const comments = commentsFor(state, request, id);
    comments.push({ ...post(state, request.body.content), replies: [] });
    return comments.at(-1);
  },

  // All but the content is output only, `resolved` included.
  [`PATCH ${FILE}/comments/(\\w+)`]: (state, request, id, comment) =>
    Object.assign(oneOf(commentsFor(state, request, id), comment), {
      content: request.body.content,
    }),

  [`DELETE ${FILE}/comments/(\\w+)`]: (state, _request, id, comment) =>
    remove(oneOf(state.files, id).comments, comment),

  [`POST ${FILE}/comments/(\\w+)/replies`](state, request, id, comment) {
    const thread = oneOf(commentsFor(state, request, id), comment);
    const { action, content } = request.body;
    demand(action || content, "A reply needs content or an action.");
    if (action) thread.resolved = { resolve: true, reopen: false }[action];
    thread.replies.push({ ...post(state, content), action });
    return thread.replies.at(-1);
  },

  [`GET ${FILE}/revisions`]: (state, { query }, id) =>
    page("revisions", oneOf(state.files, id).revisions, query),

  [`GET ${FILE}/revisions/(\\w+)`]: (state, _request, id, revision) =>
    oneOf(oneOf(state.files, id).revisions, revision),
};
