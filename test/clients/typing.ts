import { createInterface } from "node:readline";

/**
 * Keeps one session of Claude Code open, and takes the next step whenever a turn has ended. A text is
 * typed, a function is run first for the text that it gives, and null waits for a turn that comes unasked.
 */
export function typing(steps) {
  const args = [
    "--print",
    "--verbose",
    "--input-format=stream-json",
    "--output-format=stream-json",
  ];
  const type = (app) => {
    const left = [...steps];
    const goOn = () => {
      if (left.length === 0) return app.stdin.end();
      const step = left.shift();
      const content = typeof step === "function" ? step() : step;
      const line = JSON.stringify({ type: "user", message: { role: "user", content } });
      return content && app.stdin.write(`${line}\n`);
    };
    createInterface({ input: app.stdout }).on(
      "line",
      (line) => JSON.parse(line).type === "result" && goOn(),
    );
    goOn();
  };
  return { args, type };
}
