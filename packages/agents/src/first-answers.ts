// The AI SDK asks again for the model's view of an old result in every request of a chat. Each new
// answer would store the result again under a new id, which also spoils the provider's prompt cache.
import { createHash } from "node:crypto";
import type { Shown } from "./bounds.js";

const MAX_ANSWERS = 500;

// A route may wrap its tools anew for each request, so these belong to the process.
const answers = new Map<string, Shown>();

// Some providers give the calls of all chats the same few ids, so two chats can ask one question.
// A private answer therefore stays with its call's very input, for which `streamText` asks twice.
const privateAnswers = new WeakMap<object, Map<string, Shown>>();

/** The place of one answer. The question must hold everything on which that answer depends. */
export function firstAnswerTo(
  question: unknown,
  input: object,
): {
  earlier: Shown | undefined;
  remember: (shown: Shown) => void;
} {
  const key = createHash("sha256").update(JSON.stringify(question)).digest("base64");
  return {
    earlier: privateAnswers.get(input)?.get(key) ?? answers.get(key),
    remember(shown) {
      if (shown.isPrivate) privateAnswers.set(input, new Map([[key, shown]]));
      else answers.set(key, shown);
      const [oldest] = answers.keys();
      if (oldest && answers.size > MAX_ANSWERS) answers.delete(oldest);
    },
  };
}
