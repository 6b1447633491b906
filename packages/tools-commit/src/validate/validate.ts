import { confine } from "@mcp-sluice/internal/fs";
import { roadmapPath } from "../bank/paths.js";
import { type Config, readConfig } from "../config.js";
import { exists, relativePath } from "../files.js";
import { type Finding, type FindingsReport, verdictOn } from "../findings.js";
import { gitList, openRepository } from "../git/git.js";
import { readStaged } from "../git/staged.js";
import { stagedTree } from "../git/status.js";

/** Runs one validation on the working tree, or on what is staged. */
export async function validateWith(
  find: (config: Config) => Promise<Finding[]>,
  root: string,
  staged = false,
): Promise<FindingsReport> {
  const config = await readConfig(root);
  const roadmap = await roadmapPath(config, "read");
  const path = relativePath(config.root, roadmap);
  const warnings = (await exists(roadmap)) ? [] : [`There is no roadmap at ${path}.`];
  const report = (findings: Finding[], tree?: string): FindingsReport => ({
    status: verdictOn(findings),
    tree,
    warnings,
    findings,
  });
  if (!staged) return report(await find(config));

  const repository = await openRepository(config.root);
  const folder =
    relativePath(config.root, await confine(config.root, config.bank.folder, "read")) || ".";
  const isTracked = async (name: string): Promise<boolean> =>
    (await gitList(config.root, ["ls-files", "-z", "--", name])).length > 0;
  // A memory bank that is kept out of git has no staged version.
  if (!(await isTracked((await exists(roadmap)) ? path : folder))) {
    return report(await find(config), await stagedTree(repository));
  }
  const bank = { ...config.bank, folder, roadmap: path };
  const { result, tree } = await readStaged(repository, (copy) =>
    find({ ...config, root: copy, bank }),
  );
  return report(result, tree);
}
