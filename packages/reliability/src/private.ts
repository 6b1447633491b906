// For Sluice's other packages alone. These names may change in any release.
export type { Clock } from "./clock.js";
export { withClock } from "./timeout.js";
