import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { userDatabase } from "@mcp-sluice/internal/project";
import type { Judgement } from "@mcp-sluice/tools-review/private";
import { type Command, InvalidArgumentError } from "commander";
import { usageError } from "../terminal/exit.js";
import { atLeast } from "../flags/flag-values.js";
import { OWN_PATH } from "../own-path.js";
import { printData, printNotice } from "../terminal/print.js";
import { addBackupCommands } from "./review-backup.js";
import { printEvent, printItem, printQueue } from "./review-print.js";
import { type ActorFlag, actorOf, withDesk } from "./review-storage.js";

const WATCH_POLL_MS = 250;

const EXAMPLES = `
Examples:
  sluice review ui
  sluice review show work_001 --from 1
  sluice review comment work_001 --file src/cart.ts --line 12-14 -m 'This can overflow.'
  sluice review settings shop --lock --require-person
  sluice review export backup.json`;

type Lines = { startLine: number; endLine: number };
type ReadFlags = ActorFlag & { json?: true; project?: string };

interface ListFlags extends ReadFlags {
  status?: string;
  needsYou?: true;
  search?: string;
  limit?: number;
}

interface VerdictFlags extends ActorFlag {
  message: string;
  version?: number;
  file?: string;
  line?: Lines;
  old?: true;
}

interface SettingsFlags extends ActorFlag {
  lock?: boolean;
  requirePerson?: boolean;
  set?: Record<string, boolean>;
}

export function addReviewCommand(program: Command): void {
  const review = program
    .command("review")
    .description("supervise peer review as a person, or back up its database")
    .addHelpText("afterAll", EXAMPLES);
  const command = (usage: string, description: string): Command =>
    review
      .command(usage)
      .description(description)
      .option("--actor <name>", "your name (default: your login name)");
  const verdict = (name: string, description: string): Command =>
    command(`${name} <id>`, description)
      .option("--version <n>", "refuse unless this is still the newest version", atLeast(1))
      .option("--file <path>", "put the message on this file")
      .option("--line <n[-m]>", "put the message on these lines", parseLines)
      .option("--old", "the lines are counted as they were before the change");

  command("ui", "serve the review page on loopback, and print its address")
    .option("--port <n>", "default: the last one, or at first any free one", parsePort)
    .option("--renew", "replace the secret in the address")
    .action(serveUi);
  command("list", "list the work that is not merged, with what needs you first")
    .option("--needs-you", "only the work that needs you")
    .option("--search <words>", "only the work that has these words")
    .option("--project <id>", "only this project's")
    .option("--status <status>", "only work of this status, which may be merged")
    .option("--limit <n>", "default: 200", atLeast(1))
    .option("--json", "print JSON")
    .action(list);
  command("show <id>", "print a work item with its conversation and diff")
    .option("--version <n>", "default: the newest", atLeast(1))
    .option("--from <n>", "only what changed since this version", atLeast(1))
    .option("--file <path>", "only this file")
    .option("--json", "print JSON")
    .action(show);
  command("watch [id]", "print each event as it happens, until stopped")
    .option("--project <id>", "only this project's")
    .option("--json", "print one JSON object a line")
    .action(watch);
  verdict("approve", "approve the newest version")
    .option("-m, --message <text>", "what you have to say", "Approved.")
    .action(judge("approve"));
  verdict("request-changes", "refuse the work until a person approves it")
    .requiredOption("-m, --message <text>", "what has to change")
    .action(judge("request_changes"));
  verdict("comment", "say something, and leave the status as it is")
    .requiredOption("-m, --message <text>", "the comment")
    .action(judge("comment"));
  command("settings <project>", "print or change a project's settings")
    .option("--lock", "keep agents from changing the settings or archiving the project")
    .option("--no-lock", "let them again")
    .option("--require-person", "merge nothing without a person's approval")
    .option("--no-require-person", "let an agent's approval do")
    .option("--set <name=true|false>", "change a setting; may be repeated", parseSetting)
    .action(changeSettings);
  addBackupCommands(review);
}

async function serveUi(flags: ActorFlag & { port?: number; renew?: true }): Promise<void> {
  const { servePage } = await import("@mcp-sluice/tools-review/private");
  const assets = fileURLToPath(new URL("review-page", pathToFileURL(OWN_PATH)));
  await withDesk(flags, async (desk) => {
    // A database that cannot be opened is better reported here than in the browser.
    await desk.news({});
    const owner = { ...userDatabase(), actor: actorOf(flags) };
    const { port, renew } = flags;
    const { url, takenPort } = await servePage(desk, { assets, owner, port, renew });
    printData(url);
    if (takenPort) {
      const until = renew
        ? "If an earlier page runs there, its secret works until you stop it."
        : "This address lasts for one run, and has no drafts from the usual one. --renew keeps a new one.";
      printNotice(`sluice: the page's usual port, ${takenPort}, is in use. ${until}`);
    }
    printNotice("sluice: whoever has this address can review in your name. Ctrl-C stops.");
    await new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  });
  process.exit();
}

async function list(flags: ListFlags): Promise<void> {
  const { project: projectId, status, needsYou: needsPerson, search, limit } = flags;
  const filter = { projectId, status, needsPerson, search, limit };
  const queue = await withDesk(flags, (desk) => desk.queue(filter));
  if (flags.json) printData(JSON.stringify(queue));
  else printQueue(queue);
}

function show(
  id: string,
  flags: ReadFlags & { version?: number; from?: number; file?: string },
): Promise<void> {
  const { version, from, file } = flags;
  return withDesk(flags, async (desk) => {
    const view = await desk.view(id, { version, from, file });
    // A script that reads an item does not mean that its person has.
    if (process.stdout.isTTY) await desk.markRead(view);
    if (flags.json) printData(JSON.stringify(view));
    else printItem(view);
  });
}

function watch(workItemId: string | undefined, flags: ReadFlags): Promise<void> {
  const filter = { workItemId, projectId: flags.project };
  return withDesk(flags, async (desk) => {
    let { cursor } = await desk.news(filter);
    printNotice("sluice: watching. Ctrl-C stops.");
    for (;;) {
      await sleep(WATCH_POLL_MS);
      const news = await desk.news({ ...filter, cursor });
      for (const event of news.events) {
        if (flags.json) printData(JSON.stringify(event));
        else printEvent(event);
      }
      cursor = news.cursor;
    }
  });
}

function judge(verdict: Judgement["verdict"]): (id: string, flags: VerdictFlags) => Promise<void> {
  return async (id, flags) => {
    const { message, version, file, line, old } = flags;
    if (old && !(file && line)) throw usageError("--old is about lines.", "Add --file and --line.");
    const location =
      (file ?? line) === undefined ? undefined : { file, ...line, side: old && "old" };
    const judgement = { verdict, message, version, location };
    const now = await withDesk(flags, (desk) => desk.judge(id, judgement));
    printData(`${id} is ${now.status} at version ${now.version}.`);
  };
}

async function changeSettings(projectId: string, flags: SettingsFlags): Promise<void> {
  const personRules = { locked: flags.lock, requirePerson: flags.requirePerson };
  const rules = { settings: flags.set, personRules };
  const project = await withDesk(flags, (desk) => desk.setRules(projectId, rules));
  const all = Object.entries({ ...project.settings, ...project.personRules });
  printData(all.map(([name, value]) => `${name}=${String(value)}`).join("\n"));
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Give a port from 0 to 65535.");
}

function parseLines(text: string): Lines {
  const [, first, last = first] = /^([1-9]\d*)(?:-(\d+))?$/.exec(text) ?? [];
  if (first) return { startLine: Number(first), endLine: Number(last) };
  throw new InvalidArgumentError("Give a line or a range of lines, such as 12 or 12-14.");
}

function parseSetting(text: string, earlier: SettingsFlags["set"]): SettingsFlags["set"] {
  const [, name, value] = /^(\w+)=(true|false)$/.exec(text) ?? [];
  if (name) return { ...earlier, [name]: value === "true" };
  throw new InvalidArgumentError("Give a name and a value, such as allowSelfReview=false.");
}
