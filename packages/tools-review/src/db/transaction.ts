import type { Dialect, Storage } from "@mcp-sluice/storage";
import type { ActingRole, Role } from "../vocabulary.js";
import type { Db } from "./tables.js";

export interface Caller {
  storage: Storage;
  actor: string;
  role: ActingRole;
  /** The role that the server was started with, if it does not have both. */
  onlyRole?: Role;
  /** The repository that `gitDiff` reads. With none, `gitDiff` is refused. */
  root?: string;
  signal: AbortSignal;
  /** A filter or statistics will run on the reply. */
  needsAllRows: boolean;
}

export interface Transaction extends Pick<Caller, "actor" | "role"> {
  db: Db;
  dialect: Dialect;
  /** One time for all that it writes. */
  now: string;
}
