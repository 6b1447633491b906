// Generates calls for any JSON Schema, and lists what a schema tells a model. It shares no code with the package.
import Ajv from "ajv/dist/2020.js";
import fc from "fast-check";
import { SEED } from "../../../test/helpers.js";

const AWKWARD_STRINGS = ["", "7", "true", "null", "[1]", '{"a":1}', "725653563933458433", "text"];
const ANYTHING = [null, "7", 7, true, { key: null }, ["[1]"]];

const resolve = (reference, root) =>
  reference
    .split("/")
    .slice(1)
    .reduce((holder, key) => holder?.[key], root);

function valueFor(node, root, pick, depth) {
  if (typeof node !== "object" || depth > 8) return pick(ANYTHING);
  const again = (child) => valueFor(child, root, pick, depth + 1);
  const { $ref, oneOf, anyOf, allOf, ...own } = node;
  if ($ref) return again(resolve($ref, root));
  const branches = oneOf ?? anyOf ?? allOf;
  if (branches) return again({ ...own, ...pick(branches) });
  if ("const" in own) return own.const;
  if (own.enum) return pick(own.enum);
  const fields = Object.entries(own.properties ?? {});
  const makers = {
    string: () =>
      // The generator knows no lookaround.
      own.pattern && !/\(\?<?[=!]/.test(own.pattern)
        ? pick(fc.sample(fc.stringMatching(new RegExp(own.pattern)), { seed: SEED, numRuns: 5 }))
        : pick(AWKWARD_STRINGS),
    number: () => pick([1, 1.5, 2 ** 60]),
    integer: () => pick([own.minimum ?? 1, 2 ** 60]),
    boolean: () => pick([true, false]),
    null: () => null,
    array: () => Array.from({ length: own.minItems ?? pick([0, 1, 2]) }, () => again(own.items)),
    object: () => ({
      ...(own.additionalProperties !== false &&
        pick([{}, { extra: again(own.additionalProperties) }])),
      ...Object.fromEntries(
        fields
          .filter(([key]) => own.required?.includes(key) || pick([true, false]))
          .map(([key, field]) => [key, again(field)]),
      ),
    }),
  };
  return (
    makers[pick([own.type ?? (own.properties ? ["object", "null"] : "any")].flat())]?.() ??
    (own.type ? null : pick(ANYTHING))
  );
}

/** Of `count` generated calls, those that Ajv accepts. */
export function validCalls({ $schema: _dialect, ...schema }, count) {
  const validate = new Ajv({
    strict: false,
    validateFormats: false,
    validateSchema: false,
    unicodeRegExp: false,
  }).compile(schema);
  const choices = fc.sample(fc.nat(), { seed: SEED, numRuns: 997 });
  let place = 0;
  const pick = (items) => items[choices[place++ % choices.length] % items.length];
  return Array.from({ length: count }, () => valueFor(schema, schema, pick, 0)).filter((call) =>
    validate(call),
  );
}

/** Each field's name, type, enum value, description and openness, by the path at which it stands. */
function* factsOf(node, root, path, above) {
  if (typeof node !== "object" || node === null || above.includes(node)) return;
  const within = (child, step?) =>
    factsOf(child, root, step === undefined ? path : [...path, step], [...above, node]);
  const values = "const" in node ? [node.const] : (node.enum ?? []);
  const types = values.length > 0 ? [] : [node.type ?? []].flat();
  for (const word of [
    ...types,
    ...values.map(String),
    ...(node.description ? [node.description] : []),
  ]) {
    yield { path, word };
  }
  if (node.additionalProperties === true) yield { path, word: "additionalProperties" };
  for (const [key, field] of Object.entries(node.properties ?? {})) {
    yield { path: [...path, key], word: "" };
    yield* within(field, key);
  }
  yield* within(node.items, "[]");
  yield* within(node.additionalProperties, "*");
  const branches = [
    node.oneOf,
    node.anyOf,
    node.allOf,
    node.then,
    node.else,
    node.$ref && resolve(node.$ref, root),
  ];
  for (const branch of branches.flat()) yield* within(branch);
}

/** What the original says and the flat listing does not, at the same place. */
export function lostFacts(original, flat) {
  const step = (node, key) =>
    key === "[]" ? node?.items : key === "*" ? node?.additionalProperties : node?.properties?.[key];
  const shapeOf = (node) =>
    `${node.properties || node.additionalProperties ? "object" : ""} ${node.type === "number" ? "integer" : ""}`;
  return [...factsOf(original, original, [], [])]
    .filter(({ path, word }) => {
      const node = path.reduce(step, flat);
      return (
        !node || !(JSON.stringify(node) + shapeOf(node)).includes(JSON.stringify(word).slice(1, -1))
      );
    })
    .map(({ path, word }) => `${path.join(".")}: ${word.slice(0, 40)}`);
}
