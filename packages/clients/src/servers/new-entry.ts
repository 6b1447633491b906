// The forms in which clients want a new stdio server written down.

// A commit runs several checks in one call, and each may take ten minutes.
const CALL_SECONDS = 3600;
export const CALL_MS = CALL_SECONDS * 1000;
// A proxied program such as npx may first have to download its server.
const START_SECONDS = 60;

export interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
  /** Variables that the server needs from the client's environment. Their values are never written. */
  secrets: string[];
}

/** Gives the text that a person puts into a client's settings. */
export type WriteEntry = (name: string, launch: Launch) => string;

/** How a client's settings refer to a variable of its environment. */
type Reference = (name: string) => string;

export const BRACED: Reference = (name) => `\${${name}}`;
export const PREFIXED: Reference = (name) => `\${env:${name}}`;

function variables({ env, secrets }: Launch, reference?: Reference): object | undefined {
  const referred = reference ? secrets.map((name) => [name, reference(name)]) : [];
  const entries = [...Object.entries(env), ...referred];
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export function jsonEntry(key: string, reference?: Reference, extra: object = {}): WriteEntry {
  return (name, launch) => {
    const { command, args } = launch;
    const entry = { ...extra, command, args, env: variables(launch, reference) };
    return JSON.stringify({ [key]: { [name]: entry } }, null, 2);
  };
}

export function opencodeEntry(name: string, launch: Launch): string {
  const entry = {
    type: "local",
    command: [launch.command, ...launch.args],
    environment: variables(launch, (variable) => `{env:${variable}}`),
    timeout: CALL_MS,
  };
  return JSON.stringify({ mcp: { [name]: entry } }, null, 2);
}

/** A JSON string is also a TOML string. */
export function tomlEntry(name: string, { command, args, env, secrets }: Launch): string {
  const quoted = (text: string): string => JSON.stringify(text);
  const pairs = Object.entries(env).map(([key, value]) => `${key} = ${quoted(value)}`);
  return [
    `[mcp_servers.${name}]`,
    `command = ${quoted(command)}`,
    `args = [${args.map(quoted).join(", ")}]`,
    ...(pairs.length > 0 ? [`env = { ${pairs.join(", ")} }`] : []),
    ...(secrets.length > 0 ? [`env_vars = [${secrets.map(quoted).join(", ")}]`] : []),
    `startup_timeout_sec = ${START_SECONDS}`,
    `tool_timeout_sec = ${CALL_SECONDS}`,
  ].join("\n");
}
