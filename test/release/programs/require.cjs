const main = require("./filter.cjs");

void main(require("@mcp-sluice/kit"), require("@mcp-sluice/output"), require("@mcp-sluice/proxy"));
