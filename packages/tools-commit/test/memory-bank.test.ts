import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { errorOf, noticeOf, texts } from "../../../test/helpers.js";
import { folder } from "./repository.js";
import { serve } from "./serve.js";

const BANK = ".sluice/memory-bank";
const ROADMAP = `${BANK}/roadmap.md`;
const BLOCKER = "- [ ] FIX-ASAP 0123456789: src/gone.ts failed 1/2/2026. [Plan](../plans/x.md)";

async function open(files) {
  const project = folder(files);
  const server = await serve(project.root, { onFailure: "halt" });
  return {
    ...project,
    ...server,
    manage: (action, args) => server.call("manage_file", { request: { action, ...args } }),
    findings: async (action) => {
      const { status, findings } = await server.data("validate", { request: { action } });
      return [
        status,
        ...findings.map((one) => `${one.severity} ${one.file}:${one.line} ${one.message}`),
      ];
    },
  };
}

const versionIn = (result) => /sluice version: (\w+)/.exec(texts(result).join())?.[1];

test("a write needs the version of the file as it is now", async () => {
  const { manage, read } = await open();
  const file = "notes/a.md";
  await manage("write", { file, content: "one\n" });
  expect(errorOf(await manage("write", { file, content: "x" })).code).toBe("VERSION_REQUIRED");

  const first = await manage("read", { file });
  const version = versionIn(first);
  await manage("write", { file, content: texts(first)[0].replace("one", "two"), version });
  expect(errorOf(await manage("write", { file, content: "x", version })).code).toBe("STALE_COPY");
  expect(read(`${BANK}/${file}`)).toBe("two\n");
});

test("a read that was cut cannot be written back", async () => {
  const content = "A line of the roadmap.\n".repeat(5000);
  const { call, manage, read } = await open({ [ROADMAP]: content });
  const request = { action: "read", file: "roadmap.md" };
  const cut = await call("manage_file", { request });
  expect(noticeOf(cut)).toBeDefined();
  const others = [
    await call("manage_file", { request, max_message_length: 100 }),
    await call("manage_file", { request, output_format: "json" }),
    await manage("metadata", { file: "roadmap.md" }),
  ];
  for (const result of [cut, ...others]) expect(texts(result).join()).not.toContain("version");

  const write = async (args) =>
    errorOf(await manage("write", { file: "roadmap.md", ...args })).code;
  expect(await write({ content: texts(cut)[0] })).toBe("PARTIAL_COPY");
  const version = versionIn(await call("manage_file", { request, max_output_bytes: 130_000 }));
  expect(await write({ content: texts(cut).join("\n"), version })).toBe("CUT_CONTENT");
  expect(read(ROADMAP)).toBe(content);
});

test("appends made at once are all kept", async () => {
  const { manage, read, data } = await open({ [`${BANK}/log.md`]: "start" });
  const lines = Array.from({ length: 10 }, (_, n) => `line ${n}`);
  await Promise.all(lines.map((content) => manage("append", { file: "log.md", content })));
  await manage("append", { file: "log.md", content: "line 3", once: true });
  expect(read(`${BANK}/log.md`).split("\n").sort()).toEqual(["", ...lines, "start"]);
  expect(await data("manage_file", { request: { action: "metadata" } })).toMatchObject([
    { file: "log.md", lines: 11, bytes: 76 },
  ]);
});

test("entries change one line of a configured roadmap, keeping its mark and line ends", async () => {
  const bytes = (...lines) => Buffer.from(`\uFEFF${lines.join("\r\n")}\r\n`);
  const { manage, root } = await open({
    "sluice.config.json": { memoryBank: { roadmap: "docs/PLAN.md" } },
    "docs/PLAN.md": bytes("## Next", "", "* [ ] Ship", "* [ ] Ship it twice", BLOCKER),
  });
  expect(errorOf(await manage("complete_entry", { entry: "hip" })).code).toBe("AMBIGUOUS");
  expect(errorOf(await manage("complete_entry", { entry: "FIX-ASAP" })).code).toBe("BLOCKER");
  expect(errorOf(await manage("complete_entry", { entry: "timeout" })).code).toBe("NOT_FOUND");
  expect(errorOf(await manage("add_entry", { entry: "a\n# b" })).code).toBe("VALIDATION_ERROR");
  for (let twice = 0; twice < 2; twice++) {
    await manage("add_entry", { entry: "Café $&", section: "next" });
    await manage("complete_entry", { entry: "ship" });
  }
  expect(readFileSync(join(root, "docs/PLAN.md"))).toEqual(
    bytes("## Next", "", "- [ ] Café $&", "* [x] Ship", "* [ ] Ship it twice", BLOCKER),
  );
  expect(texts(await manage("read", { file: "PLAN.md" }))[0]).toContain("Café");
});

test("a path that leaves the memory bank is refused, and no bad path halts", async () => {
  const { manage, root, read, data } = await open({
    [`${BANK}/sub/a.md`]: "a",
    "other.md": "mine",
  });
  symlinkSync(join(root, "other.md"), join(root, BANK, "link.md"));
  symlinkSync(root, join(root, BANK, "up"));
  for (const file of ["../../other.md", "link.md", "up/new.md", join(root, "other.md")]) {
    expect(errorOf(await manage("read", { file })).code).toBe("PATH_REFUSED");
    expect(errorOf(await manage("append", { file, content: "x" })).code).toBe("PATH_REFUSED");
  }
  for (const file of ["sub", ".", "sub/a.md/b.md", "x".repeat(300), "y".repeat(250)]) {
    expect(errorOf(await manage("append", { file, content: "x" })).code).not.toBe("TOOL_FAILURE");
  }
  expect(errorOf(await manage("read", { file: "connection timeout JSON" })).code).toBe("NOT_FOUND");
  expect(read("other.md")).toBe("mine");
  expect(await data("get_failure_status")).toEqual({ halted: false, incidents: [] });
});

test("timestamps must be well formed and possible", async () => {
  const bad = [
    "2026-02-29",
    "2026-13-01",
    "2026-01-16T24:00",
    "2026-01-16 14:30",
    "2026-01-16T14:30:00",
    "2026-01-16T14:30Z",
    "16/01/2026",
    "2026-1-5",
  ];
  const good = [
    "2024-02-29, 2026-01-16T14:30. Version 1.2026-99-99",
    "`2026-99-99` [a](2026/01/16) https://example.com/?d=2026/01/16 2026-99-99-plan.md",
    "```\n2026-99-99\n```",
    BLOCKER,
  ];
  const { findings } = await open({
    [ROADMAP]: [...bad.map((date) => `(**${date}**).`), ...good].join("\r\n"),
  });
  expect(await findings("timestamps")).toEqual([
    "failed",
    ...bad.map((date, n) =>
      expect.stringMatching(`:${n + 1} .*${date} ${n < 3 ? "is an impossible" : "as"}`),
    ),
  ]);
});

test("the roadmap names each TODO's file, and only files that exist", async () => {
  const roadmap = [
    "- [ ] Finish src/named.ts:99 for React/Next.js, see [it](../../.github/a%20b.md).",
    "- [ ] Split `lib/gone.ts`, and [this](https://example.com/a.md) or example.com/a.html",
    "- [x] Remove src/latest.tsx",
    BLOCKER,
  ];
  const { findings } = await open({
    [ROADMAP]: roadmap.join("\n"),
    ".github/a b.md": "",
    "src/named.ts": "// TODO: one\n",
    "src/latest.ts": "const TODOS = 'TODO';\n// TODO: two\n",
    "src/a.test.ts": "// TODO: three\n",
  });
  expect(await findings("roadmap_sync")).toEqual([
    "failed",
    `warning ${ROADMAP}:1 src/named.ts has no line 99.`,
    `error ${ROADMAP}:2 lib/gone.ts does not exist.`,
    `warning ${ROADMAP}:3 src/latest.tsx does not exist.`,
    `error src/latest.ts:2 It has a TODO, but ${ROADMAP} does not name it.`,
  ]);
});
