// Turns a filter into functions, which run on one value without a pause.
import { hasField, type JsonObject, type JsonValue } from "@mcp-sluice/internal/json";
import { arrayOf, BUILTINS, isTrue, itemsOf, OPERATORS, sliceOf } from "./builtins.js";
import { charge, type Meter } from "./meter.js";
import { arrange, compare } from "./order.js";
import { type Comparison, hasOneOutput, NeedsRealJq, type Node } from "./syntax.js";

export type Single = (input: JsonValue, meter: Meter) => JsonValue;
export type Stream = (input: JsonValue, meter: Meter, outputs: JsonValue[]) => void;

const HOLDS: Record<Comparison, (order: number) => boolean> = {
  "==": (order) => order === 0,
  "!=": (order) => order !== 0,
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  ">": (order) => order > 0,
  ">=": (order) => order >= 0,
};

/** A function that appends the filter's outputs to a list. */
export function stream(node: Node): Stream {
  if (hasOneOutput(node)) {
    const value = single(node);
    return (input, meter, outputs) => outputs.push(value(input, meter));
  }
  switch (node.type) {
    case "pipe":
      return node.parts.map(stream).reduceRight((later, first) => (input, meter, outputs) => {
        for (const value of listOf(first, input, meter)) later(value, meter, outputs);
      });
    case "comma": {
      const parts = node.parts.map(stream);
      return (input, meter, outputs) => {
        for (const part of parts) part(input, meter, outputs);
      };
    }
    case "select": {
      const matches = hasOneOutput(node.body) ? single(node.body) : matchesOnce(stream(node.body));
      return (input, meter, outputs) => {
        if (isTrue(matches(input, meter))) outputs.push(input);
      };
    }
    case "compare": {
      const [left, right, holds] = [
        stream(node.parts[0]),
        single(node.parts[1]),
        HOLDS[node.operator],
      ];
      return (input, meter, outputs) => {
        const other = right(input, meter);
        for (const value of listOf(left, input, meter)) {
          outputs.push(holds(compare(value, other, meter)));
        }
      };
    }
    default:
      return (input, meter, outputs) => {
        for (const item of itemsOf(input, meter)) outputs.push(item);
      };
  }
}

/** A function that gives the output of a filter that must have just one. Several would multiply. */
function single(node: Node): Single {
  if (!hasOneOutput(node)) return onlyOutput(stream(node));
  switch (node.type) {
    case "literal":
      return () => node.value;
    case "field":
      return fieldReader(node.key);
    case "index":
      return (input) => (input === null ? null : (arrayOf(input).at(node.index) ?? null));
    case "slice":
      return (input, meter) => sliceOf(input, node, meter);
    case "builtin":
      return BUILTINS[node.name];
    case "test":
      return (input, meter) => meter.matches(node.regex, input, meter);
    case "operator": {
      const [left, right, apply] = [
        single(node.parts[0]),
        single(node.parts[1]),
        OPERATORS[node.operator],
      ];
      return (input, meter) => apply(left(input, meter), right(input, meter), meter);
    }
    case "alternative":
      return node.parts.map(single).reduce((a, b) => (input, meter) => {
        const value = a(input, meter);
        return isTrue(value) ? value : b(input, meter);
      });
    case "object":
      return objectBuilder(node.keys, node.parts.map(single));
    case "compare": {
      const [left, right, holds] = [
        single(node.parts[0]),
        single(node.parts[1]),
        HOLDS[node.operator],
      ];
      return (input, meter) => holds(compare(left(input, meter), right(input, meter), meter));
    }
    case "and":
      return node.parts
        .map(single)
        .reduce((a, b) => (input, meter) => isTrue(a(input, meter)) && isTrue(b(input, meter)));
    case "or":
      return node.parts
        .map(single)
        .reduce((a, b) => (input, meter) => isTrue(a(input, meter)) || isTrue(b(input, meter)));
    case "pipe":
      if (node.parts.length === 0) return (input) => input;
      return node.parts
        .map(single)
        .reduce((first, next) => (input, meter) => next(first(input, meter), meter));
    case "collect": {
      const body = stream(node.body);
      return (input, meter) => listOf(body, input, meter);
    }
    case "arrange": {
      const keyOf = sortKey(node.body);
      return (input, meter) => arrange(node.how, keyOf, arrayOf(input), meter);
    }
    default:
      throw new NeedsRealJq();
  }
}

/** jq sorts by the list of a filter's outputs. Lists of one are in the order of that one. */
export function sortKey(body: Node): Single {
  return single(hasOneOutput(body) ? body : { type: "collect", body });
}

function listOf(filter: Stream, input: JsonValue, meter: Meter): JsonValue[] {
  charge(meter, 1);
  const outputs: JsonValue[] = [];
  filter(input, meter, outputs);
  return outputs;
}

function onlyOutput(filter: Stream): Single {
  return (input, meter) => {
    const outputs = listOf(filter, input, meter);
    if (outputs.length !== 1) throw new NeedsRealJq();
    return outputs[0] ?? null;
  };
}

/** Each further match would repeat the whole input. */
function matchesOnce(condition: Stream): Single {
  return (input, meter) => {
    const matches = listOf(condition, input, meter).filter(isTrue).length;
    if (matches > 1) throw new NeedsRealJq();
    return matches === 1;
  };
}

function objectBuilder(keys: string[], values: Single[]): Single {
  const members = values.map((value, index) => ({ key: keys[index] ?? "", value }));
  const template: JsonObject = Object.fromEntries(keys.map((key) => [key, null]));
  return (input, meter) => {
    charge(meter, members.length);
    const object = { ...template };
    for (const { key, value } of members) object[key] = value(input, meter);
    return object;
  };
}

function fieldReader(key: string): (value: JsonValue) => JsonValue {
  return (value) => {
    if (value === null) return null;
    if (typeof value !== "object" || Array.isArray(value)) throw new NeedsRealJq();
    return hasField(value, key) ? (value[key] ?? null) : null;
  };
}
