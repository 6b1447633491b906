// Gemini CLI lets a hook replace a result only with that of another tool. So the answer goes into a
// file, and the hook asks for `read_file` on it.
import { randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing } from "@mcp-sluice/internal/errors";
import { writeFileAtomic } from "@mcp-sluice/internal/fs";
import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";
import { foldersOf } from "../clients.js";
import { GEMINI_SHOWS } from "./event.js";
import { countShell, firstAnswer } from "./first-answer.js";

// The wrapper and the lines on how the command ended are kept as they are.
const OPENING = /<untrusted_context[^>]*>\nOutput: /.source;
const ENDING =
  /(?:\n(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*){0,4}\n<\/untrusted_context>/
    .source;
const RESULT = new RegExp(`^(?<opening>${OPENING})(?<output>[^]*?)(?<ending>${ENDING})$`);
const PROJECT_TEMP = /^(.*)[\\/]chats[\\/][^\\/]+$/;
const RULE_ON_READING = /read_?file|"core(?:Tools)?"\s*:|toolName\s*=\s*["']\*["']/i;

export async function answerGeminiCli(event: Fields): Promise<string | undefined> {
  const { llmContent, error } = fieldsOf(event.tool_response);
  const result = String(llmContent);
  const { opening, output, ending } = RESULT.exec(result)?.groups ?? {};
  // The model may read this folder without asking.
  const folder = PROJECT_TEMP.exec(String(event.transcript_path))?.[1];
  if (!output || !folder || error || (await mayRefuseReading(String(event.cwd)))) return undefined;

  const name = join(folder, "tool-outputs", `sluice-${randomUUID().slice(0, 8)}`);
  const [original, file_path] = [`${name}.txt`, `${name}-answer.txt`];
  const first = await firstAnswer(output, original);
  // An answer decodes what it shows, so the output could spell the end of the wrapper again.
  const answer =
    opening + first.replaceAll("</untrusted_context", "&lt;/untrusted_context") + ending;
  await writeFileAtomic(original, output, { private: true });
  await writeFileAtomic(file_path, answer, { private: true });
  countShell("gemini-cli", { output, answer, clientWouldShow: result.slice(0, GEMINI_SHOWS) });
  const tailToolCallRequest = { name: "read_file", args: { file_path } };
  return JSON.stringify({
    hookSpecificOutput: { hookEventName: "AfterTool", tailToolCallRequest },
  });
}

/** If `read_file` were refused, the model would get no result at all. Any rule on it is doubt enough. */
async function mayRefuseReading(project: string): Promise<boolean> {
  for (const folder of [foldersOf().gemini, join(project, ".gemini")]) {
    const policies = (await readdir(join(folder, "policies")).catch(ifMissing)) ?? [];
    for (const name of ["settings.json", ...policies.map((each) => join("policies", each))]) {
      const text = await readFile(join(folder, name), "utf8").catch(ifMissing);
      if (text && RULE_ON_READING.test(text)) return true;
    }
  }
  return false;
}
