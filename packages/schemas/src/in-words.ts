// The constraints that a flat schema cannot hold, said in words for its descriptions.
import { fieldsOf } from "@mcp-sluice/internal/json";
import { joinSentences } from "./describe-field.js";
import { conditionsOf, type JsonSchema, type SchemaLike, typeOf } from "./json-schema.js";
import { hasUnportableEnum, hasUnportableFormat, hasUnportablePattern } from "./keywords.js";

export function described(schema: JsonSchema, texts: string[]): JsonSchema {
  const distinct = [...new Set(texts)];
  const description = distinct.length === 1 ? distinct[0] : joinSentences(distinct);
  return description ? { ...schema, description } : schema;
}

export function nameOf(option: JsonSchema): string {
  const fields = Object.keys(option.properties ?? {});
  if (fields.length > 0) return `{${fields.join(", ")}}`;
  if (option.enum) return option.enum.map((value) => JSON.stringify(value)).join(", ");
  if (option.required?.length && !option.properties) return `{${option.required.join(", ")}}`;
  return typeOf(option) ?? "any value";
}

/** Some model API refuses each of these keywords, so they become remarks. */
export function portableKeywords(schema: JsonSchema, remarks: string[]): JsonSchema {
  const { exclusiveMinimum: above, exclusiveMaximum: below, ...flat } = schema;
  const step = schema.type === "integer" ? 1 : 0;
  if (typeof above === "number") flat.minimum = step ? Math.floor(above) + 1 : above;
  if (typeof below === "number") flat.maximum = step ? Math.ceil(below) - 1 : below;
  if (typeof above === "number" && !step) remarks.push(`Above ${above}`);
  if (typeof below === "number" && !step) remarks.push(`Below ${below}`);
  if (hasUnportableFormat(flat)) {
    remarks.push(`Format: ${String(flat.format)}`);
    delete flat.format;
  }
  if (hasUnportablePattern(flat)) {
    remarks.push(`Matches /${String(flat.pattern)}/`);
    delete flat.pattern;
  }
  if (hasUnportableEnum(flat)) {
    remarks.push(`One of: ${flat.enum?.map((value) => JSON.stringify(value)).join(", ")}`);
    delete flat.enum;
  }
  return flat;
}

export function describeConditions(option: JsonSchema): string[] {
  return conditionsOf(option).flatMap((condition) => {
    const tests = Object.entries(fieldsOf(fieldsOf(condition.if).properties)).flatMap(
      ([key, field]) => {
        const values = "const" in fieldsOf(field) ? [fieldsOf(field).const] : fieldsOf(field).enum;
        return Array.isArray(values)
          ? `${key} is ${values.map((value) => JSON.stringify(value)).join(" or ")}`
          : [];
      },
    );
    const sentence = (start: string, branch: unknown): string[] => {
      const { required } = fieldsOf(branch);
      return tests.length > 0 && Array.isArray(required)
        ? [`${start} ${tests.join(" and ")}, give ${required.join(", ")}`]
        : [];
    };
    return [...sentence("If", condition.then), ...sentence("Unless", condition.else)];
  });
}

/** The items of a tuple are listed as one schema, so each says in words where it stands. */
export function withPosition(node: SchemaLike, index: number): SchemaLike {
  if (typeof node !== "object") return node;
  const what = [typeOf(node), node.description].filter(Boolean).join(", ");
  return what ? { ...node, description: `Item ${index + 1}: ${what}` } : node;
}
