export { fetchListing, type Listing } from "./fetch-listing.js";
export { type RelayOptions, type RelaySummary, relay } from "./relay.js";
export type { Usage } from "./savings.js";
export type { Upstream } from "./upstream/connection.js";
export type { ProxyOptions } from "./options.js";
export { wrapClient } from "./wrap-client.js";
export { wrapServer } from "./wrap-server.js";
export { wrapTransport } from "./wrap-transport.js";
