// A hook of pnpm's, for pack.mjs. pnpm looks in the registry for a tarball's dependencies even when
// they are installed from files beside it, but it takes peers from the project.
function beforePacking(manifest) {
  const entries = Object.entries(manifest.dependencies ?? {});
  const those = (areOurs) =>
    Object.fromEntries(entries.filter(([name]) => name.startsWith("@mcp-sluice/") === areOurs));
  return {
    ...manifest,
    dependencies: those(false),
    peerDependencies: { ...manifest.peerDependencies, ...those(true) },
  };
}

module.exports = { hooks: { beforePacking } };
