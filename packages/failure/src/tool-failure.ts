import type { FailureKind } from "./kinds.js";

/** Thrown by code that knows it is broken, and in which way. Any other throw is classified. */
export class ToolFailure extends Error {
  override name = "ToolFailure";
  readonly kind: FailureKind;

  constructor(kind: FailureKind, message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}
