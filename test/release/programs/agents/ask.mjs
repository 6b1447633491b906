// Runs one framework's example with a model that lists the notes, and then reads one back.
import { store } from "./app.js";
import { readWith } from "./script.mjs";

const framework = process.argv[2];
const { scriptedModel } = await import(`./${framework}.mjs`);
const { ask } = await import(`./agent-${framework}.js`);

const jq_filter = ".[] | select(.id == 54436) | .title";
const { model, requests } = scriptedModel([["list_notes"], readWith({ jq_filter })]);
const answer = await ask(model, "What is the title of note 54436?");
const bytes = JSON.stringify(store.all()).length;
process.stdout.write(JSON.stringify({ bytes, answer, results: requests.at(-1).results }));
