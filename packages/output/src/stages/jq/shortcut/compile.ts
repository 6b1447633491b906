// Turns a filter into functions.
import { hasField, isJsonObject, type JsonObject, type JsonValue } from "@mcp-sluice/internal/json";
import { charge } from "../../../contract/meter.js";
import { arrayOf, BUILTINS, isTrue, itemsOf, OPERATORS, sliceOf } from "./builtins.js";
import { arrange, compare } from "./order.js";
import type { Scope } from "./scope.js";
import { type Comparison, hasOneOutput, NeedsRealJq, type Node } from "./syntax.js";

type Single = (input: JsonValue, scope: Scope) => JsonValue;
type Stream = (input: JsonValue, scope: Scope, outputs: JsonValue[]) => void;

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
    return (input, scope, outputs) => outputs.push(value(input, scope));
  }
  switch (node.type) {
    case "pipe":
      return node.parts.map(stream).reduceRight((later, first) => (input, scope, outputs) => {
        for (const value of listOf(first, input, scope)) later(value, scope, outputs);
      });
    case "comma": {
      const parts = node.parts.map(stream);
      return (input, scope, outputs) => {
        for (const part of parts) part(input, scope, outputs);
      };
    }
    case "select": {
      const matches = hasOneOutput(node.body) ? single(node.body) : matchesOnce(stream(node.body));
      return (input, scope, outputs) => {
        if (isTrue(matches(input, scope))) outputs.push(input);
      };
    }
    case "compare": {
      const [left, right, holds] = [
        stream(node.parts[0]),
        single(node.parts[1]),
        HOLDS[node.operator],
      ];
      return (input, scope, outputs) => {
        const other = right(input, scope);
        for (const value of listOf(left, input, scope)) {
          outputs.push(holds(compare(value, other, scope)));
        }
      };
    }
    default:
      return (input, scope, outputs) => {
        for (const item of itemsOf(input, scope)) outputs.push(item);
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
      return (input, scope) => sliceOf(input, node, scope);
    case "builtin":
      return BUILTINS[node.name];
    case "test":
      return (input, scope) => scope.matches(node.regex, input, scope);
    case "operator": {
      const [left, right, apply] = [
        single(node.parts[0]),
        single(node.parts[1]),
        OPERATORS[node.operator],
      ];
      return (input, scope) => apply(left(input, scope), right(input, scope), scope);
    }
    case "alternative":
      return node.parts.map(single).reduce((a, b) => (input, scope) => {
        const value = a(input, scope);
        return isTrue(value) ? value : b(input, scope);
      });
    case "object":
      return objectBuilder(node.keys, node.parts.map(single));
    case "compare": {
      const [left, right, holds] = [
        single(node.parts[0]),
        single(node.parts[1]),
        HOLDS[node.operator],
      ];
      return (input, scope) => holds(compare(left(input, scope), right(input, scope), scope));
    }
    case "and":
      return node.parts
        .map(single)
        .reduce((a, b) => (input, scope) => isTrue(a(input, scope)) && isTrue(b(input, scope)));
    case "or":
      return node.parts
        .map(single)
        .reduce((a, b) => (input, scope) => isTrue(a(input, scope)) || isTrue(b(input, scope)));
    case "pipe":
      if (node.parts.length === 0) return (input) => input;
      return node.parts
        .map(single)
        .reduce((first, next) => (input, scope) => next(first(input, scope), scope));
    case "collect": {
      const body = stream(node.body);
      return (input, scope) => listOf(body, input, scope);
    }
    case "arrange": {
      const keyOf = sortKey(node.body);
      return (input, scope) => arrange(node.how, keyOf, arrayOf(input), scope);
    }
    default:
      throw new NeedsRealJq();
  }
}

/** jq sorts by the list of a filter's outputs. Lists of one are in the order of that one. */
function sortKey(body: Node): Single {
  return single(hasOneOutput(body) ? body : { type: "collect", body });
}

function listOf(filter: Stream, input: JsonValue, scope: Scope): JsonValue[] {
  charge(scope, 1);
  const outputs: JsonValue[] = [];
  filter(input, scope, outputs);
  return outputs;
}

function onlyOutput(filter: Stream): Single {
  return (input, scope) => {
    const outputs = listOf(filter, input, scope);
    if (outputs.length !== 1) throw new NeedsRealJq();
    return outputs[0] ?? null;
  };
}

/** Each further match would repeat the whole input. */
function matchesOnce(condition: Stream): Single {
  return (input, scope) => {
    const matches = listOf(condition, input, scope).filter(isTrue).length;
    if (matches > 1) throw new NeedsRealJq();
    return matches === 1;
  };
}

function objectBuilder(keys: string[], values: Single[]): Single {
  const members = values.map((value, index) => ({ key: keys[index] ?? "", value }));
  const template: JsonObject = Object.fromEntries(keys.map((key) => [key, null]));
  return (input, scope) => {
    charge(scope, members.length);
    const object = { ...template };
    for (const { key, value } of members) object[key] = value(input, scope);
    return object;
  };
}

function fieldReader(key: string): (value: JsonValue) => JsonValue {
  return (value) => {
    if (value === null) return null;
    if (!isJsonObject(value)) throw new NeedsRealJq();
    return hasField(value, key) ? (value[key] ?? null) : null;
  };
}
