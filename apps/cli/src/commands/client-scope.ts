// What `wrap`, `unwrap` and `status` have in common.
import { CLIENT_NAMES, clientNamed, type Installation } from "@mcp-sluice/clients";
import type { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { addRootOption } from "../flags/project-options.js";
import { OWN_PATH } from "../own-path.js";

export const INSTALLATION: Installation = {
  node: process.execPath,
  script: OWN_PATH,
  version: manifest.version,
};

export function addClientArguments(command: Command): Command {
  return addRootOption(command).argument("[client...]", `${CLIENT_NAMES} (default: all)`);
}

export function headingOf(client: string, file: string): string {
  return `${clientNamed(client).label}: ${file}`;
}

export function titleOf({ name, project }: { name: string; project?: string }): string {
  return project ? `${name} (in ${project})` : name;
}
