import { searchHint } from "@mcp-sluice/internal/mcp";
import { defineTool, type Tool } from "@mcp-sluice/kit";
import { z } from "zod";
import { type Actions, TOOL_DEFAULTS } from "../actions.js";
import { text } from "../fields.js";
import { files, type GoogleRequest } from "../google/request.js";
import { fieldsOf } from "../google/session.js";
import type { Spreadsheet } from "../spreadsheet/spreadsheet.js";

const comment_id = text;
const content = text.min(1);

const post = z.object({
  id: text,
  author: z.object({ displayName: text.optional() }).optional(),
  createdTime: text.optional(),
  content: text.default(""),
});
const thread = post.extend({
  resolved: z.boolean().default(false),
  quotedFileContent: z.object({ value: text.optional() }).optional(),
  replies: z.array(post.extend({ action: text.optional() })).default([]),
});

function describePost({ author, createdTime, content }: z.output<typeof post>): object {
  return { author: author?.displayName, created: createdTime, content };
}

function describe(comment: z.output<typeof thread>): object {
  return {
    comment_id: comment.id,
    ...describePost(comment),
    quoted: comment.quotedFileContent?.value,
    resolved: comment.resolved,
    replies: comment.replies.map((reply) => ({ ...describePost(reply), action: reply.action })),
  };
}

async function sendComment(book: Spreadsheet, request: GoogleRequest): Promise<object> {
  return describe(await book.send({ ...request, query: { fields: fieldsOf(thread) } }, thread));
}

// `resolved` is output only: a reply with an action is what resolves or reopens a comment.
async function sendReply(book: Spreadsheet, id: string, body: object): Promise<object> {
  const route = files`/${book.id}/comments/${id}/replies`;
  return describePost(
    await book.send({ ...route, method: "POST", query: { fields: fieldsOf(post) }, body }, post),
  );
}

export const commentsTool = ({ read, write, destroy }: Actions): Tool =>
  defineTool({
    ...TOOL_DEFAULTS,
    name: "sheets_comments",
    title: "Comments",
    meta: searchHint("spreadsheet reply"),
    description: "Comment threads. A new one belongs to the file; for a cell, use a note.",
    listParams: ["jq_filter"],
    actions: {
      list: read({}, async (_input, book) =>
        (await book.list(files`/${book.id}/comments`, "comments", thread)).map(describe),
      ),

      get: read({ comment_id }, (input, book) =>
        sendComment(book, files`/${book.id}/comments/${input.comment_id}`),
      ),

      add: write({ content }, ({ content }, book) =>
        sendComment(book, { ...files`/${book.id}/comments`, method: "POST", body: { content } }),
      ),

      update: destroy({ comment_id, content }, ({ comment_id, content }, book) =>
        sendComment(book, {
          ...files`/${book.id}/comments/${comment_id}`,
          method: "PATCH",
          body: { content },
        }),
      ),

      delete: destroy({ comment_id }, async (input, book) => {
        await book.send(
          { ...files`/${book.id}/comments/${input.comment_id}`, method: "DELETE" },
          z.object({}),
        );
        return { done: true };
      }),

      add_reply: write({ comment_id, content }, ({ comment_id, content }, book) =>
        sendReply(book, comment_id, { content }),
      ),

      resolve: write({ comment_id, content: content.optional() }, ({ comment_id, content }, book) =>
        sendReply(book, comment_id, { action: "resolve", content }),
      ),

      reopen: write({ comment_id, content: content.optional() }, ({ comment_id, content }, book) =>
        sendReply(book, comment_id, { action: "reopen", content }),
      ),
    },
  });
