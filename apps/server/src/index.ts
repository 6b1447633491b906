export { createServer, type ServerOptions } from "./create-server.js";
export { type HttpOptions, type HttpServer, serveHttp } from "./http/index.js";
export { type Grant, parseTokens } from "./http/tokens.js";
export { openResultStore } from "./state.js";
export { serveStdio } from "./stdio.js";
export { TOOLSETS, type ToolsetName } from "./toolsets.js";
