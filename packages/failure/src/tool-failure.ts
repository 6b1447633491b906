import type { FailureKind } from "./kinds.js";

/** Thrown by code that knows it is broken, and in which way. Any other throw is classified. */
export class ToolFailure extends Error {
  override name = "ToolFailure";
  readonly kind: FailureKind;
  /** The work was never begun, so even a write is safe to send again. */
  readonly neverRan?: boolean;

  constructor(kind: FailureKind, message: string, options?: ErrorOptions & { neverRan?: boolean }) {
    super(message, options);
    this.kind = kind;
    this.neverRan = options?.neverRan;
  }
}
