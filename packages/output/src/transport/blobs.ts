// Loaded only for a result that has a blob, since the decoder is slow to load.
import { isUtf8 } from "node:buffer";
import { decodeForDisplay, isBinary } from "@mcp-sluice/internal/fs";
import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";

const TEXT_TYPE =
  /^text\/|^application\/(?:[\w.-]+\+)?(?:x-)?(?:json|jsonl|ndjson|xml|yaml|toml|csv|sql|javascript|sh)\b/i;
const UNKNOWN_TYPE = /^(?:application\/octet-stream)?$/i;

/** The block with the text of its blob in place of the base64, or the block itself if that is binary. */
export function withBlobAsText(block: Fields): Fields {
  const { blob, ...resource } = fieldsOf(block.resource);
  const type = typeof resource.mimeType === "string" ? resource.mimeType : "";
  if (typeof blob !== "string" || !(TEXT_TYPE.test(type) || UNKNOWN_TYPE.test(type))) return block;
  const bytes = Buffer.from(blob, "base64");
  const isText = TEXT_TYPE.test(type) ? !isBinary(bytes) : isUtf8(bytes) && !bytes.includes(0);
  return isText ? { ...block, resource: { ...resource, text: decodeForDisplay(bytes) } } : block;
}
