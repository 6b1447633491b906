// How the arguments of each kind of tool become a call that is ready to run.
import { fieldsOf } from "@mcp-sluice/internal/json";
import { OUTPUT_PARAMS } from "@mcp-sluice/output";
import { type AnySchema, parseArguments, requestEnvelope, toJsonSchema } from "@mcp-sluice/schemas";
import { z } from "zod";
import type { Action } from "./action.js";
import { asZodObject, originalOf } from "./input.js";
import { type Effect, HANDLER, type Handler, type RunContext, type Tool } from "./tool.js";

const BY_STRENGTH: readonly Effect[] = ["read", "write", "destroy"];
const PARSE_OPTIONS = { alsoKnown: OUTPUT_PARAMS };

export type Actions = Record<string, Action>;

type Job = Pick<Tool, "effect" | "input" | typeof HANDLER>;

interface Single {
  name: string;
  effect: Effect;
  input?: AnySchema;
  run(input: unknown, context: RunContext): unknown;
}

export function singleJob(definition: Single): Job {
  const { effect } = definition;
  checkJob(`Tool "${definition.name}"`, definition);
  const input = asZodObject(definition.input ?? z.object({}));
  const schema = originalOf(input);
  let listed: ReturnType<typeof toJsonSchema> | undefined;
  const listing = (): ReturnType<typeof toJsonSchema> => (listed ??= toJsonSchema(schema));

  const handler: Handler = {
    ownNames: () => Object.keys(listing().properties ?? {}),
    listsFields: () => !listing().additionalProperties,
    async prepare(given) {
      const args = await parseArguments(schema, given, PARSE_OPTIONS);
      return { effect, args, run: (context) => definition.run(args, context) };
    },
    of(tool) {
      const copy = { ...definition, ...tool };
      const isSame = copy.run === definition.run && tool.input === input && tool.effect === effect;
      return isSame ? handler : singleJob(copy)[HANDLER];
    },
  };
  return { effect, input, [HANDLER]: handler };
}

export function actionsJob(toolName: string, actions: Actions): Job {
  const jobs = new Map(Object.entries(actions));
  const inputs = [...jobs].map(([name, job]) => {
    checkJob(`Action "${name}" of tool "${toolName}"`, job);
    return [name, job.description ? job.input.describe(job.description) : job.input] as const;
  });
  const input = requestEnvelope(Object.fromEntries(inputs));
  const effects = new Set([...jobs.values()].map((job) => job.effect));

  const handler: Handler = {
    // When a client drops the `request` wrapper, the action's fields stand at the top level.
    ownNames: (args) => Object.keys(jobs.get(String(args.action))?.input.shape ?? {}),
    listsFields: () => true,
    async prepare(given) {
      const { request } = await parseArguments(input, given, PARSE_OPTIONS);
      const { action, ...fields } = request;
      const job = jobs.get(action);
      if (!job) throw new TypeError(`The envelope let an unknown action through: ${action}`);
      const schema = originalOf(job.input);
      const args = schema === job.input ? fields : fieldsOf(await parseArguments(schema, fields));
      return { action, effect: job.effect, args, run: (context) => job.run(args, context) };
    },
    of(tool) {
      if (!("run" in tool) && !("actions" in tool)) return handler;
      throw new TypeError(
        `A copy of "${toolName}" cannot replace its actions or add a run. Guard them with \`use\`.`,
      );
    },
  };
  const effect = BY_STRENGTH.findLast((each) => effects.has(each)) ?? "read";
  return { effect, input, [HANDLER]: handler };
}

/** The types say all this, but JavaScript users would fail much later. */
function checkJob(label: string, job: { effect: Effect; run: unknown }): void {
  if (!BY_STRENGTH.includes(job.effect)) {
    throw new TypeError(`${label} needs an effect: "read", "write" or "destroy".`);
  }
  if (typeof job.run !== "function") throw new TypeError(`${label} needs a run function.`);
}
