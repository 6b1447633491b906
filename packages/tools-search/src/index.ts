export type { SearchToolsOptions } from "./options.js";
export { searchTools } from "./search-tools.js";
