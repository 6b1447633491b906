// The questions that a server has put to the person behind the client, and that await an answer.
import { type Fields, fieldsOf } from "../json/fields.js";
import { cancelledId, isRequest, isResponse } from "./messages.js";

// A person approves a request for sampling too.
const ASKS_A_PERSON = new Set<unknown>(["elicitation/create", "sampling/createMessage"]);

export type OnQuestion = (answered: Promise<void>) => void;

export interface Questions {
  /** Tells a call of each question that may be its own, until its work has settled. */
  during<Result>(
    id: unknown,
    onQuestion: OnQuestion | undefined,
    work: () => Promise<Result>,
  ): Promise<Result>;
  fromServer(message: Fields, sendOptions: unknown): void;
  fromClient(message: Fields): void;
}

export function trackQuestions(): Questions {
  const calls = new Map<unknown, OnQuestion | undefined>();
  const open = new Map<unknown, () => void>();

  function close(id: unknown): void {
    open.get(id)?.();
    open.delete(id);
  }

  return {
    during(id, onQuestion, work) {
      calls.set(id, onQuestion);
      return work().finally(() => calls.delete(id));
    },
    fromServer(message, sendOptions) {
      close(cancelledId(message));
      if (!isRequest(message) || !ASKS_A_PERSON.has(message.method)) return;
      const answered = new Promise<void>((resolve) => open.set(message.id, resolve));
      // A question does not name its call, so unless the SDK does, it may belong to any that runs.
      const { relatedRequestId } = fieldsOf(sendOptions);
      for (const [id, onQuestion] of calls) {
        if (id === (relatedRequestId ?? id)) onQuestion?.(answered);
      }
    },
    fromClient(message) {
      if (isResponse(message)) close(message.id);
    },
  };
}
