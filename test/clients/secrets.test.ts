import { readFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { listen } from "../../packages/proxy/test/in-process.js";
import { respond } from "../scripted-server.mjs";
import { APPS } from "./harness/apps.js";
import { newProject } from "./project.js";

const SECRET = "made-up-secret";
const TOOLS = {
  whoami: {
    listing: { annotations: { readOnlyHint: true } },
    reply: { result: { content: [{ type: "text", text: "You are signed in." }] } },
  },
};

test.for(APPS)(
  "$name passes a header's secret on, and keeps it out of the arguments",
  async (app) => {
    const { url } = await listen(async (request, response) => {
      if (request.method !== "POST") return response.writeHead(405).end();
      if (request.headers.authorization !== `Bearer ${SECRET}`) {
        return response.writeHead(401).end();
      }
      respond({ tools: TOOLS }, await json(request), (reply) =>
        response.write(JSON.stringify(reply)),
      );
      return response.end();
    });
    const place = newProject(app);
    place.configure(
      "--name",
      "remote",
      "--url",
      url,
      "--header",
      "Authorization: Bearer ${API_TOKEN}",
    );

    const script = function* () {
      expect((yield app.call("remote", "whoami", {})).text).toContain("You are signed in.");
      const proxies = place.run("pgrep", ["--full", url]).trim().split("\n");
      const commands = proxies.map((pid) => readFileSync(`/proc/${pid}/cmdline`, "utf8")).join();
      expect(commands).toContain("API_TOKEN");
      expect(commands).not.toContain(SECRET);
    };
    const { finished, output } = await place.session(script, { env: { API_TOKEN: SECRET } });
    expect(finished, output).toBe(true);
  },
);
