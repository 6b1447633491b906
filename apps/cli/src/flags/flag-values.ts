import { FORMATS, type Format } from "@mcp-sluice/formatters";
import { InvalidArgumentError } from "commander";

export function parseFormat(text: string): Format {
  const format = FORMATS.find((name) => name === text.toLowerCase());
  if (!format) throw new InvalidArgumentError(`Use one of: ${FORMATS.join(", ")}.`);
  return format;
}

export function atLeast(least: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number of at least ${least}.`);
  };
}

/** For a flag that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
