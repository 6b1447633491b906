// npm refuses provenance unless each manifest names the repository that the workflow runs in.
// Links in a README are made to point there too, since npm shows it without the rest of the docs.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { posix } from "node:path";

const { GITHUB_SERVER_URL, GITHUB_REPOSITORY, GITHUB_SHA } = process.env;
if (!GITHUB_SERVER_URL || !GITHUB_REPOSITORY || !GITHUB_SHA) {
  throw new Error('The repository is not named. See "The first publication" in CONTRIBUTING.md.');
}
const home = `${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}`;

for (const group of ["packages", "apps"]) {
  for (const directory of readdirSync(group).map((name) => `${group}/${name}`)) {
    const [manifestPath, readmePath] = [`${directory}/package.json`, `${directory}/README.md`];
    const manifest = JSON.parse(readFileSync(manifestPath, "utf8"));
    if (manifest.private || !existsSync(readmePath)) continue;
    manifest.repository = { type: "git", url: `git+${home}.git`, directory };
    writeFileSync(manifestPath, `${JSON.stringify(manifest, null, 2)}\n`);

    const absolute = (link) => `${home}/blob/${GITHUB_SHA}/${posix.join(directory, link)}`;
    writeFileSync(
      readmePath,
      readFileSync(readmePath, "utf8").replace(/(?<=\]\()\.\.\/[^)]+/g, absolute),
    );
  }
}
