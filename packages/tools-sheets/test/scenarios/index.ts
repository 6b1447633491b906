// What a user does in turn to the simulator's spreadsheet. A step is one of two things:
//   [action, arguments, result, note]  a call, with what it must give and what its note must say
//   (state) => …                       a look at the simulator's state, or a change to it
import { expect } from "vitest";
import { texts } from "../../../../test/helpers.js";
import { newState, simulate } from "../simulator/index.js";
import { CELLS } from "./cells.js";
import { DRIVE } from "./drive.js";
import { OBJECTS } from "./objects.js";
import { SHEETS } from "./sheets.js";

export const SCENARIOS = Object.entries({ ...CELLS, ...SHEETS, ...OBJECTS, ...DRIVE });

/** The actions that some scenario calls with success, named like `values.read`. */
export const SIMULATED = new Set(
  SCENARIOS.flatMap(([, steps]) => steps)
    .filter((step) => Array.isArray(step) && !step[2]?.error)
    .map(([name]) => name),
);

export async function expectScenario({ google, send }, title, steps) {
  const state = newState();
  google.override = (request) => simulate(state, request);
  for (const [index, step] of steps.entries()) {
    if (!Array.isArray(step)) {
      step(state);
      continue;
    }
    const [name, args, gives = { done: true }, note] = step;
    const [answer, notes] = texts(await send(name, args));
    const label = `${title}: step ${index + 1}, ${name}`;
    expect.soft(JSON.parse(answer), label).toEqual(gives);
    expect.soft(notes, label).toEqual(note && expect.stringContaining(note));
  }
}
