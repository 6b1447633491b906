// A server that needs OAuth, reached through mcp-remote behind the proxy.
import { createHash } from "node:crypto";
import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text as readText } from "node:stream/consumers";
import { expect, test } from "vitest";
import { listen } from "../../packages/proxy/test/in-process.js";
import { launch } from "../cli.js";
import { callsIn, scratchFolder, texts } from "../helpers.js";
import { respond } from "../scripted-server.mjs";
import { installedProgram } from "./harness/session.js";

const TOOLS = {
  log: { reply: { result: { content: [{ type: "text", text: "a line\n".repeat(30_000) }] } } },
};

async function serverWithSignIn() {
  const signIns = [];
  const { url } = await listen(async (request, response) => {
    const { origin, pathname, searchParams: query } = new URL(request.url, url);
    const body = await readText(request);
    const send = (value, status = 200) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
    const routes = {
      "/.well-known/oauth-protected-resource/mcp": () =>
        send({ resource: url, authorization_servers: [origin] }),
      "/.well-known/oauth-authorization-server": () =>
        send({
          issuer: origin,
          authorization_endpoint: `${origin}/authorize`,
          token_endpoint: `${origin}/token`,
          registration_endpoint: `${origin}/register`,
          response_types_supported: ["code"],
          code_challenge_methods_supported: ["S256"],
        }),
      "/register": () => send({ ...JSON.parse(body), client_id: "made-up" }, 201),
      "/authorize"() {
        signIns.push(query.get("code_challenge"));
        const location = `${query.get("redirect_uri")}?code=once&state=${query.get("state")}`;
        response.writeHead(302, { location }).end();
      },
      "/token"() {
        const verifier = new URLSearchParams(body).get("code_verifier");
        const isProved = signIns.includes(
          createHash("sha256").update(verifier).digest("base64url"),
        );
        send(
          isProved ? { access_token: "granted", token_type: "Bearer" } : {},
          isProved ? 200 : 400,
        );
      },
      "/mcp"() {
        if (request.headers.authorization !== "Bearer granted") return send({}, 401);
        if (request.method !== "POST") return send({}, 405);
        respond({ tools: TOOLS }, JSON.parse(body), send);
        return response.writableEnded || response.writeHead(202).end();
      },
    };
    return routes[pathname] ? routes[pathname]() : send({}, 404);
  });
  return { url, signIns };
}

test("the person signs in once, and results are bounded", async () => {
  const { url, signIns } = await serverWithSignIn();
  // It stands for a person who approves in the browser.
  const BROWSER = join(scratchFolder(), "browser");
  writeFileSync(BROWSER, `#!${process.execPath}\nfetch(process.argv[2]);\n`);
  chmodSync(BROWSER, 0o755);

  for (const _start of ["first", "second"]) {
    const args = ["proxy", "--", installedProgram(".bin/mcp-remote"), url];
    const { call, client } = await launch(args, { BROWSER });
    const page = await call("read_result", callsIn(await call("log")).at(-1));
    expect(texts(page)[0]).toMatch(/^a line\n/);
    await client.close();
  }
  expect(signIns).toHaveLength(1);
});
