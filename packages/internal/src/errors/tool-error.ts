import { shortenToBytes } from "../text/cut.js";

// A registered symbol is the same in every copy of this class, whichever package bundled it.
const BRAND = Symbol.for("mcp-sluice.ToolError");

// Together these keep an error far inside what clients accept.
const MAX_MESSAGE_BYTES = 4000;
const MAX_SUGGESTION_BYTES = 1000;
const MAX_DETAILS_BYTES = 2000;

export interface ToolErrorOptions {
  /** What the caller should do next. */
  suggestion?: string;
  /** Whether the same call, sent again, is safe and may succeed. Default: false. */
  retryable?: boolean;
  /** How long the caller should wait before it calls again. */
  retryAfterMs?: number;
  /** Facts that the caller can act on, as JSON. They are left out of a result if over 2,000 bytes. */
  details?: unknown;
  cause?: unknown;
}

export type ErrorBody = {
  code: string;
  message: string;
  suggestion: string;
  retryable: boolean;
  retryAfterMs?: number;
  details?: unknown;
};

export type ErrorResult = { isError: true; content: [{ type: "text"; text: string }] };

/** An error that a tool expects, such as a missing record. It never counts as a broken tool. */
export class ToolError extends Error {
  override name = "ToolError";
  readonly code: string;
  readonly suggestion: string;
  readonly retryable: boolean;
  declare readonly retryAfterMs?: number;
  declare readonly details?: unknown;

  constructor(code: string, message: string, options: ToolErrorOptions = {}) {
    super(message, "cause" in options ? { cause: options.cause } : undefined);
    this.code = code;
    this.suggestion = options.suggestion ?? "";
    this.retryable = options.retryable ?? false;
    if (options.retryAfterMs !== undefined) this.retryAfterMs = Math.ceil(options.retryAfterMs);
    if (options.details !== undefined) this.details = options.details;
    Object.defineProperty(this, BRAND, { value: true });
  }

  static override [Symbol.hasInstance](value: unknown): boolean {
    if (this !== ToolError) return Function.prototype[Symbol.hasInstance].call(this, value);
    return typeof value === "object" && value !== null && BRAND in value;
  }

  toJSON(): ErrorBody {
    return {
      code: this.code,
      message: this.message.toWellFormed(),
      suggestion: this.suggestion.toWellFormed(),
      retryable: this.retryable,
      ...(this.retryAfterMs !== undefined && { retryAfterMs: this.retryAfterMs }),
      ...(this.details !== undefined && { details: sendable(this.details) }),
    };
  }

  /** This error as an MCP tool result, with a very long message shortened. */
  toResult(): ErrorResult {
    const error = this.toJSON();
    error.message = shortenToBytes(error.message, MAX_MESSAGE_BYTES);
    error.suggestion = shortenToBytes(error.suggestion, MAX_SUGGESTION_BYTES);
    const text = JSON.stringify({ success: false, error });
    return { isError: true, content: [{ type: "text", text }] };
  }
}

function sendable(details: unknown): unknown {
  try {
    const json = JSON.stringify(details, (_key, value: unknown) =>
      typeof value === "bigint" ? String(value) : value,
    );
    return Buffer.byteLength(json) <= MAX_DETAILS_BYTES ? JSON.parse(json) : "Too long to show.";
  } catch {
    return "They are not JSON.";
  }
}
