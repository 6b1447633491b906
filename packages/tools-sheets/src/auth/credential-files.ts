// The two files that Google's console hands out. No error here quotes their content.
import { readFile, stat } from "node:fs/promises";
import { errorCode } from "@mcp-sluice/internal/errors";
import { decodeText } from "@mcp-sluice/internal/fs";
import { readJsonObject } from "@mcp-sluice/internal/json";
import { ToolError } from "@mcp-sluice/kit";
import { z } from "zod";

const MAX_BYTES = 2 ** 20;

const filled = z.string().trim().min(1);
const serviceKey = z.object({ client_email: filled, private_key: filled });
const oauthClient = z.object({ client_id: filled, client_secret: filled });

export type ServiceKey = z.output<typeof serviceKey>;
export type OAuthClient = z.output<typeof oauthClient>;

const NEW_KEY = "Download a JSON key for a service account from the Google Cloud console.";
const NEW_CLIENT =
  'Download the JSON of a "Desktop app" OAuth client from the Google Cloud console.';

export async function readServiceKey(path: string): Promise<ServiceKey> {
  const content = await readJson(path, NEW_KEY);
  if (content.installed || content.web) {
    throw unusable(
      path,
      "is an OAuth client, not a service account's key",
      "Give it to `sluice sheets login --client-file`, and set no key file.",
    );
  }
  const { data } = serviceKey.safeParse(content);
  if (!data) throw unusable(path, "lacks client_email or private_key", NEW_KEY);
  // A key that has been through an environment variable often has its line ends escaped twice.
  const key = { ...data, private_key: data.private_key.replaceAll("\\n", "\n") };
  const { createPrivateKey } = await import("node:crypto");
  try {
    createPrivateKey(key.private_key);
  } catch {
    throw unusable(path, "has a damaged private_key", NEW_KEY);
  }
  return key;
}

export async function readOAuthClient(path: string): Promise<OAuthClient> {
  const content = await readJson(path, NEW_CLIENT);
  if (content.private_key) {
    throw unusable(
      path,
      "is a service account's key, which needs no login",
      "Give it to the server with --sheets-key-file.",
    );
  }
  if (content.web) {
    throw unusable(path, "is a web client, which cannot use any loopback port", NEW_CLIENT);
  }
  const { data } = oauthClient.safeParse(content.installed);
  if (!data) {
    throw unusable(path, "lacks installed.client_id or installed.client_secret", NEW_CLIENT);
  }
  return data;
}

async function readJson(path: string, fix: string): Promise<Record<string, unknown>> {
  const refuse = (error: unknown): never => {
    throw unusable(path, `cannot be read (${errorCode(error)})`, `Check the path. ${fix}`);
  };
  const { size } = await stat(path).catch(refuse);
  if (size > MAX_BYTES) throw unusable(path, "is over the limit of 1 MiB", fix);

  const text = decodeText(await readFile(path).catch(refuse), path);
  return readJsonObject(text, (problem) => unusable(path, problem, fix));
}

function unusable(path: string, problem: string, suggestion: string): ToolError {
  // Someone who gives the key itself for its path must not see it come back in a transcript.
  const name = /[{\n]/.test(path) ? "The credentials' path looks like a file's content, and" : path;
  return new ToolError("UNREADABLE_FILE", `${name} ${problem}.`, { suggestion });
}
