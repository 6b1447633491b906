// Texts that stand out by what they say, even where most values are as rare as they are.
const MAX_LENGTH = 200;
const ALARM =
  /^\W?(?:fail|err(?:or)?\b|fatal|crash|denied|timed? ?out|invalid|exception)|^\w*(?:Error|Exception)\b/i;

export function soundsAlarm(text: string): boolean {
  return text.length <= MAX_LENGTH && ALARM.test(text);
}

/** Among amounts or dates, a word such as "pending" is what keeps the column from being typed. */
export function isWord(text: string): boolean {
  return text !== "" && !/^[-+($€£]?\d/.test(text);
}
