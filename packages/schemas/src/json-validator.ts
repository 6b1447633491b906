// This validator generates no code, so it also runs where `eval` is forbidden.
import { Validator } from "@cfworker/json-schema";

const validators = new WeakMap<object, Validator>();

export function validateJson(
  schema: Readonly<Record<string, unknown>>,
  value: unknown,
): { value: unknown } | { issues: { message: string; path: string[] }[] } {
  const draft = String(schema.$schema).includes("draft-07") ? "7" : "2020-12";
  // The validator writes into the schema that it is given.
  const validator = validators.get(schema) ?? new Validator(structuredClone(schema), draft);
  validators.set(schema, validator);
  const { valid, errors } = validator.validate(value);
  if (valid) return { value };
  // Each error is repeated for every schema above it, and only the deepest says what is wrong.
  const causes = errors.filter(
    ({ instanceLocation: place }) =>
      !errors.some((other) => other.instanceLocation.startsWith(`${place}/`)),
  );
  return {
    issues: causes.map(({ error, instanceLocation }) => ({
      message: error,
      path: instanceLocation.split("/").slice(1).map(decodeURIComponent),
    })),
  };
}
