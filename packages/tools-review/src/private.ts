// For the server, the CLI and the page in this repository. It promises nothing to users.
export { CATALOG } from "./catalog.js";
