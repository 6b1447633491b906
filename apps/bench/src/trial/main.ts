// The trial, in which a real model answers questions through Sluice or with a file and a shell.
import { resolve } from "node:path";
import { runTrial } from "./run.js";
import { scoreOf } from "./score.js";

const USAGE = `npm run trial -- sluice|shell <set of questions> <new folder>
npm run trial -- score <folder>...
`;

const [command, ...rest] = process.argv.slice(2);
const [set, folder] = rest;
const fromCaller = (path: string): string => resolve(process.env.INIT_CWD ?? "", path);

if (command === "score" && rest.length > 0) {
  process.stdout.write(`${scoreOf(rest.map(fromCaller))}\n`);
} else if (command && set && folder) {
  await runTrial(command, set, fromCaller(folder));
} else {
  process.stderr.write(USAGE);
  process.exitCode = 2;
}
