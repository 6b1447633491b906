// Runs a filter that needs real jq, a runaway, and a crash that is recorded, through the kit.
module.exports = async function main({ createSluice, defineTool, ToolError }, output, proxy) {
  const handlers = {};
  const host = { registerTool: (name, _config, handler) => (handlers[name] = handler) };
  const tool = (name, run) => defineTool({ name, description: name, effect: "read", run });
  createSluice({ onError() {} }).register(host, [
    tool("rows", () => [{ n: 1 }, { n: 2 }, { n: 3 }]),
    tool("crash", () => Promise.reject(new Error("It broke."))),
  ]);
  const call = async (name, args) => (await handlers[name](args, {})).content[0].text;

  const joined = await call("rows", {
    jq_filter: 'map(.n | tostring) | join("-")',
    output_format: "text",
  });
  const runaway = await output.jq(0, process.env.RUNAWAY).catch((error) => error);
  const listing = await proxy
    .fetchListing({ command: "no-such-server" })
    .catch((error) => error.message);
  const isRecorded = (await call("crash", {})).includes("Recorded as incident");
  console.log(
    [
      joined,
      runaway instanceof ToolError && runaway.code,
      /not found|ENOENT/.test(listing),
      isRecorded,
    ].join(),
  );
};
