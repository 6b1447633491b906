// For Sluice's other packages alone. These names may change in any release.
export { check, standInFor } from "../any-schema.js";
