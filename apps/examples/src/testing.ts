import assert from "node:assert/strict";
import { notes } from "./notes.js";

assert.deepEqual(await notes.call("remove", { id: "7" }), { removed: "7" });
await assert.rejects(notes.call("remove", { id: "7" }), { code: "NOT_FOUND" });
