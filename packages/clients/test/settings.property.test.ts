// Settings in every layout: wrapping changes only the entries, and unwrapping gives the bytes back.
import fc from "fast-check";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { SEED } from "../../../test/helpers.js";
import { INSTALLED, newMachine } from "./machine.js";

const word = fc.oneof(
  fc.constantFrom(
    "-y",
    "--",
    "proxy",
    "${TOKEN}",
    "C:\\a b\\c.js",
    'a "b"',
    "// x",
    "# y",
    "é😀",
    "],",
  ),
  fc.string({ maxLength: 6 }),
);
const server = fc.record(
  {
    command: fc.constantFrom("npx", "/usr/bin/uvx", "C:\\tools\\x.exe", "${HOME}/bin/a b"),
    args: fc.array(word, { maxLength: 3 }),
    env: fc.dictionary(fc.constantFrom("KEY", "command", "args"), word),
    tools: fc.subarray(["get", "read_result", "put"]),
    timeout: fc.nat(),
  },
  { requiredKeys: ["command"] },
);
const servers = fc.dictionary(
  fc.constantFrom("a", "b.c", "my server", "args", "-x"),
  fc.oneof({ arbitrary: server, weight: 4 }, fc.constant({ url: "https://example.com/mcp" })),
  { minKeys: 1 },
);
const hooks = fc.constantFrom(
  undefined,
  {},
  { AfterTool: [] },
  { BeforeTool: [] },
  { AfterTool: [{ matcher: "x", hooks: [{ type: "command", command: "lint" }] }] },
);
const choices = fc.infiniteStream(fc.nat());

/** Writes a value with a layout that is chosen anew at each place. */
function writerOf(stream, eol) {
  const pick = (...options) => options[stream.next().value % options.length];
  const shuffled = (value) =>
    Object.entries(value)
      .filter(([, inner]) => inner !== undefined)
      .map((entry) => [stream.next().value, entry])
      .sort((a, b) => a[0] - b[0])
      .map(([, entry]) => entry);
  const list = (open, items, close, gap, mayTrail = true) => {
    const trailing = items.length > 0 && mayTrail ? pick("", "", `,${gap()}`) : "";
    return open + (items.map((item) => gap() + item + gap()).join(",") || gap()) + trailing + close;
  };

  const jsonGap = () => pick("", "", " ", `${eol}  `, `${eol}\t`, ` // a, "b"${eol}`, "/* ], */");
  const json = (value) => {
    if (Array.isArray(value)) return list("[", value.map(json), "]", jsonGap);
    if (typeof value !== "object") return JSON.stringify(value);
    const pairs = shuffled(value).map(([key, inner]) => `${json(key)}:${jsonGap()}${json(inner)}`);
    return list("{", pairs, "}", jsonGap);
  };

  const key = (name) => (/^[\w-]+$/.test(name) ? pick(name, `"${name}"`) : `"${name}"`);
  const inline = (value) => {
    if (Array.isArray(value)) {
      return list("[", value.map(inline), "]", () => pick("", " ", `${eol}  `, ` # a, "b"${eol}`));
    }
    if (typeof value === "string" && !value.includes("'")) {
      return pick(JSON.stringify(value), `'${value}'`, `'''${value}'''`);
    }
    if (typeof value !== "object") return JSON.stringify(value);
    const pairs = shuffled(value).map(([name, inner]) => `${key(name)} = ${inline(inner)}`);
    return list("{", pairs, "}", () => pick("", " "), false);
  };
  const lines = (value, prefix = "") =>
    shuffled(value).map(
      ([name, inner]) =>
        `${pick("", "  ")}${prefix}${key(name)}${pick("=", " = ")}${inline(inner)}${pick("", " # c, d")}`,
    );
  const toml = (table) => {
    const each = (write) => Object.entries(table).flatMap(([name, one]) => write(key(name), one));
    const body = pick(
      () => each((name, one) => [`[mcp_servers.${name}]`, ...lines(one), pick("", "# next")]),
      () => each((name, one) => lines(one, `mcp_servers.${name}.`)),
      () => ["[mcp_servers]", ...lines(table)],
      () => [`mcp_servers = ${inline(table)}`],
    )();
    return ['model = "x"', ...body].join(eol) + pick("", eol);
  };
  return { json: (value) => jsonGap() + json(value) + jsonGap(), toml };
}

const mapValues = (table, change) =>
  Object.fromEntries(Object.entries(table).map(([name, value]) => [name, change(value, name)]));
const plain = (value) => JSON.parse(JSON.stringify(value));
const commentsIn = (text) => text.match(/\/\/ a, "b"|\/\* \], \*\/|# a, "b"|# c, d|# next/g);
const split = (allowList) => (one) => {
  const { tools, ...rest } = one;
  return { ...rest, [allowList]: tools };
};

const FILES = [
  {
    name: ".gemini/settings.json",
    shape: split("includeTools"),
    write: (writer, mcpServers, ownHooks) =>
      writer.json({ theme: "x", mcpServers, hooks: ownHooks }),
    read: (text) => parseJsonc(text).mcpServers,
  },
  {
    name: ".codex/config.toml",
    shape: split("enabled_tools"),
    write: (writer, table) => writer.toml(table),
    read: (text) => parseToml(text).mcp_servers,
  },
  {
    name: "project/opencode.jsonc",
    shape: ({ command, args = [], env, url }) => ({
      command: command && [command, ...args],
      environment: env,
      url,
    }),
    write: (writer, mcp) => writer.json({ mcp }),
    read: (text) => parseJsonc(text).mcp,
  },
];

test.for(FILES)("$name", async ({ name, shape, write, read }) => {
  const machine = newMachine();
  const wrapped = (one, label, script) => {
    if (!one.command) return one;
    const head = [script, "proxy", "--label", label, "--home", process.env.SLUICE_HOME, "--"];
    const isHidden = one.tools?.length > 0 && !one.tools.includes("read_result");
    return {
      ...one,
      command: INSTALLED.node,
      args: [...head, one.command, ...(one.args ?? [])],
      tools: isHidden ? [...one.tools, "read_result"] : one.tools,
    };
  };
  const layout = fc.tuple(choices, fc.constantFrom("\n", "\r\n"), fc.constantFrom("", "\uFEFF"));

  await fc.assert(
    fc.asyncProperty(servers, hooks, layout, async (table, ownHooks, [stream, eol, mark]) => {
      const original = mark + write(writerOf(stream, eol), mapValues(table, shape), ownHooks);
      machine.write(name, original);
      const shell = name.includes("gemini");
      const clients = shell ? ["gemini-cli"] : [];

      for (const script of ["/old/mcp-sluice/dist/index.js", INSTALLED.script]) {
        await machine.wrap({ installed: { ...INSTALLED, script }, shell, clients });
        const text = machine.read(name);
        const expected = mapValues(table, (one, label) => shape(wrapped(one, label, script)));
        expect(plain(read(text.slice(mark.length)))).toEqual(plain(expected));
        expect(commentsIn(text)).toEqual(commentsIn(original));
        if (original.includes("\r\n")) expect(text).not.toMatch(/(?<!\r)\n/);
      }
      expect((await machine.wrap({ shell, clients })).filter(({ save }) => save)).toEqual([]);
      await machine.unwrap();
      expect(machine.read(name)).toBe(original);
    }),
    { seed: SEED, numRuns: Number(process.env.RUNS ?? 25) },
  );
});
