// The AI SDK and LangChain do not tell a tool which run calls it, so that is read from the messages.
// The prompt is no sign of a run, since one constant may begin the runs of many people.

const runs = new WeakMap<object, object>();

/**
 * An object that is the same throughout one run. `earlier` are the calls since the person last
 * spoke. `present` stands for this step among its other calls, and for this call in later steps.
 */
export function runOf(earlier: object[], present: object[]): object {
  const run = [...earlier, ...present].map((each) => runs.get(each)).find(Boolean) ?? {};
  for (const each of present) runs.set(each, run);
  return run;
}
