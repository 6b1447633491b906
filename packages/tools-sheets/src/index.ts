export { sheetsLogin } from "./auth/login.js";
export type { SheetsToolsOptions } from "./settings.js";
export { sheetsTools } from "./sheets-tools.js";
