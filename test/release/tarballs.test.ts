// What a user gets: the packed tarballs, installed outside the checkout.
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { scratchFolder } from "../helpers.js";
import { expectMainJobs } from "./main-jobs.js";
import { installed, run, tool } from "./shell.js";
import { PUBLIC, pack, tarballOf, tarballs, withOwnDependencies } from "./tarballs.js";

beforeAll(() => pack());

test.each([...PUBLIC.keys()])(
  "%s passes publint and attw, and has its README and licence",
  (name) => {
    run(tool("publint"), ["run", tarballOf(name), "--strict"], tarballs);
    run(
      tool("attw"),
      [
        tarballOf(name),
        "--profile",
        PUBLIC.get(name).main ? "node16" : "esm-only",
        "--no-definitely-typed",
      ],
      tarballs,
    );
    expect(run("tar", ["-tzf", tarballOf(name)], tarballs).split("\n")).toEqual(
      expect.arrayContaining(["package/README.md", "package/LICENSE"]),
    );
  },
);

// Each has a line that must not compile, so types that have decayed to `any` fail too.
const EXAMPLES = {
  schemas: `import { parseArguments, requestEnvelope } from "@mcp-sluice/schemas";
    import { z } from "zod";
    const { request } = await parseArguments(requestEnvelope({ get: z.object({ id: z.number() }) }), { action: "get", id: "7" });
    // @ts-expect-error
    request.name;
    console.log(request.id * 6);`,
  formatters: `import { format } from "@mcp-sluice/formatters";
    // @ts-expect-error
    () => format(1, "xml");
    console.log(format([{ n: 42 }], "toon").split("\\n")[1]?.trim());`,
  reliability: `import { createLimiter, retry, withTimeout } from "@mcp-sluice/reliability";
    const double = withTimeout((n: number) => n * 2, 1000);
    // @ts-expect-error
    () => double("21");
    const answer: number = await createLimiter().run(() => retry(() => double(21)));
    console.log(answer);`,
  output: `import { filterOutput } from "@mcp-sluice/output";
    // @ts-expect-error
    () => filterOutput([], { output_format: "xml" });
    console.log((await filterOutput([40, 2], { jq_filter: "reduce .[] as $n (0; . + $n)" })).content[0]?.text);`,
  failure: `import { createFailureHandler } from "@mcp-sluice/failure";
    // @ts-expect-error
    () => createFailureHandler({ onFailure: "ignore" });
    const failures = createFailureHandler({ root: "." });
    await failures.run({ tool: "broken" }, () => { throw new Error("It broke."); }).catch(() => {});
    console.log((await failures.status()).incidents.length * 42);`,
};

test.each(Object.entries(EXAMPLES))("%s works alone, with its types", (name, code) => {
  const folder = installed([...withOwnDependencies(`@mcp-sluice/${name}`), "@types/node@20"]);
  writeFileSync(join(folder, "example.ts"), code);
  run(
    tool("tsc"),
    ["example.ts", "--strict", "--module", "nodenext", "--target", "es2023", "--types", "node"],
    folder,
  );
  expect(run(process.execPath, ["example.js"], folder)).toBe("42\n");
  expect(readdirSync(join(folder, "node_modules"))).not.toContain("@modelcontextprotocol");
  expectLoads(`@mcp-sluice/${name}`, folder);
});

/** Loads each entry point of a package, in each way that its manifest offers. */
function expectLoads(name, folder) {
  for (const [path, target] of Object.entries(PUBLIC.get(name).exports)) {
    for (const way of target.require ? ["await import", "require"] : ["await import"]) {
      const load = `${way}("${path.replace(".", name)}")`;
      const code = `(async () => console.log(Object.keys(${load}).length > 0))()`;
      expect(run(process.execPath, ["--eval", code], folder), load).toBe("true\n");
    }
  }
}

test("under pnpm, each package loads with only the libraries that it declares", () => {
  // Each entry point of agents needs its framework, so agents.test.ts does this for it.
  const names = [...PUBLIC.keys()].filter(
    (name) => PUBLIC.get(name).exports && name !== "@mcp-sluice/agents",
  );
  const dependencies = Object.fromEntries(names.map((name) => [name, `file:${tarballOf(name)}`]));
  const folder = scratchFolder();
  const manifest = { private: true, dependencies, pnpm: { overrides: dependencies } };
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));
  run(tool("pnpm"), ["install", "--prefer-offline", "--config.hoist=false"], folder);
  for (const name of names) expectLoads(name, folder);
});

test("the server package starts with all its toolsets", () => {
  const folder = installed(withOwnDependencies("@mcp-sluice/server"));
  const code =
    'import { createServer, serveStdio, TOOLSETS } from "@mcp-sluice/server"; await serveStdio(() => createServer({ toolsets: TOOLSETS }));';
  writeFileSync(join(folder, "server.js"), code);
  const call = {
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: "list_projects", arguments: {} },
  };
  expect(run(process.execPath, ["server.js"], folder, JSON.stringify(call))).toContain(
    '\\"success\\":true',
  );
});

test("the CLI's tarball does its main jobs", async () => {
  await expectMainJobs(installed([tarballOf("mcp-sluice")]));
  expect(run("tar", ["-tzf", tarballOf("mcp-sluice")], tarballs)).toContain("review-page/page.js");
});
