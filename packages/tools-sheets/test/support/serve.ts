import { createSluice } from "@mcp-sluice/kit";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { connect, errorOf, scratchFolder, texts } from "../../../../test/helpers.js";
import { resolveSettings } from "../../src/settings.js";
import { toolsWith } from "../../src/sheets-tools.js";
import { jsonFile, SERVICE_KEY, startGoogle } from "./google.js";
import { ID } from "./workbook.js";

/** The SDK's client on the toolset, which talks to a stand-in and hardly waits between tries. */
export async function serve({ google: given, schemaStyle, ...options } = {}) {
  const google = given ?? (await startGoogle());
  const [root, stateDir] = [scratchFolder(), scratchFolder()];
  const settings = resolveSettings({
    root,
    stateDir,
    keyFile: jsonFile(SERVICE_KEY),
    ...options,
    endpoint: google.url,
  });
  const tools = toolsWith({ ...settings, firstBackoffMs: 2 });
  return { google, root, ...(await clientOn(tools, ID, { schemaStyle })) };
}

/** Actions are named like `values.read`. */
export async function clientOn(sheetsTools, spreadsheet, options = {}) {
  const server = new McpServer({ name: "sheets", version: "0" });
  createSluice({ root: scratchFolder(), ...options }).register(server, sheetsTools);
  const { tools, call } = await connect(server);

  function send(name, fields = {}, output = {}, options?) {
    const [tool, action] = name.split(".");
    const request = { action, spreadsheet, ...fields };
    return call(`sheets_${tool}`, { request, output_format: "json", ...output }, options);
  }
  async function data(...args) {
    const result = await send(...args);
    if (result.isError) throw new Error(texts(result)[0]);
    return JSON.parse(texts(result)[0]);
  }
  return { tools, send, data, error: async (...args) => errorOf(await send(...args)) };
}
