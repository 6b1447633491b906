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
  // A large text goes to the child process, and a large answer comes back from it.
  const csv = `n,name\n${"1,a name\n".repeat(100_000)}`;
  const params = { read_as: "csv", jq_filter: "map(.n | tojson)", output_format: "json" };
  const large = await output.filterOutput(csv, params, { maxBytes: Infinity });
  const runaway = await output.jq(0, process.env.RUNAWAY).catch((error) => error);
  const listing = await proxy
    .fetchListing({ command: "no-such-server" })
    .catch((error) => error.message);
  const isRecorded = (await call("crash", {})).includes("Recorded as incident");
  console.log(
    [
      joined,
      JSON.parse(large.content[0].text).length,
      runaway instanceof ToolError && runaway.code,
      /not found|ENOENT/.test(listing),
      isRecorded,
    ].join(),
  );
};
