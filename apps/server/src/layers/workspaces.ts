// Finds out in which folders the client is working, and notes them in each call's `_meta`.
import { randomUUID } from "node:crypto";
import { fileURLToPath } from "node:url";
import { realOrSame } from "@mcp-sluice/internal/fs";
import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";
import {
  cancelledId,
  capabilitiesOf,
  interceptConnections,
  isRequest,
  isResponse,
  metaOf,
  resultFor,
  revisionOf,
} from "@mcp-sluice/internal/mcp";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { tellClient } from "./tell-client.js";

const WORKSPACES = "mcp-sluice/workspaces";
const ROOTS_WAIT_MS = 5000;

/** The real paths of the client's workspaces. The list is empty if it names none. */
export function workspacesIn(meta: unknown): string[] {
  return [fieldsOf(meta)[WORKSPACES] ?? []].flat().map(String);
}

/** The client is asked at every call, since Claude Code enters a worktree without saying so. */
export function noteWorkspaces(server: McpServer, isNeeded: (tool: unknown) => boolean): void {
  interceptConnections(server, (link) => {
    let initializeParams: Fields = {};
    const questions = new Map<unknown, (result: unknown) => void>();
    /** Calls that wait for the client's answer. */
    const held = new Set<unknown>();
    let lastAnswer: unknown;

    function askForRoots(then: (result: unknown) => void): void {
      const id = `sluice-roots-${randomUUID()}`;
      const timer = setTimeout(() => questions.get(id)?.(undefined), ROOTS_WAIT_MS);
      questions.set(id, (result) => {
        clearTimeout(timer);
        questions.delete(id);
        lastAnswer = result ?? lastAnswer;
        then(lastAnswer);
      });
      tellClient(link, { jsonrpc: "2.0", id, method: "roots/list" });
    }

    function takeCall(call: Fields, extra: unknown): void {
      const params = fieldsOf(call.params);
      const passOn = (paths: string[]): void => {
        const folders = paths.map(realOrSame);
        const _meta = { ...metaOf(call), [WORKSPACES]: folders };
        link.toServer({ ...call, params: { ...params, _meta } }, extra);
      };
      if (!capabilitiesOf(call, initializeParams).roots) {
        const { workspaces } = fieldsOf(metaOf(call)["x-codex-turn-metadata"]);
        return passOn(Object.keys(fieldsOf(workspaces)));
      }
      if (!revisionOf(call)) {
        held.add(call.id);
        return askForRoots((result) => held.delete(call.id) && passOn(pathsIn(result)));
      }
      // In the newer revision a question is a result, and the answer comes with the call again.
      if (params.inputResponses) return passOn(pathsIn(fieldsOf(params.inputResponses).roots));
      const inputRequests = { roots: { method: "roots/list" } };
      tellClient(link, resultFor(call, { resultType: "input_required", inputRequests }));
    }

    return {
      fromClient(given, extra) {
        const message = fieldsOf(given);
        const { id, method, params } = message;
        if (method === "initialize") initializeParams = fieldsOf(params);
        held.delete(cancelledId(message));
        if (isResponse(message) && questions.has(id)) return questions.get(id)?.(message.result);
        const isCall = isRequest(message) && method === "tools/call";
        if (isCall && isNeeded(fieldsOf(params).name)) return takeCall(message, extra);
        link.toServer(given, extra);
      },
    };
  });
}

function pathsIn(result: unknown): string[] {
  return [fieldsOf(result).roots ?? []].flat().flatMap((root) => {
    try {
      return fileURLToPath(String(fieldsOf(root).uri));
    } catch {
      // A root on another host, or of another scheme, is no folder here.
      return [];
    }
  });
}
