name: Release

# Opens a pull request that applies the changesets. Merging it publishes.
on:
  push:
    branches: [main]

concurrency: release

permissions:
  contents: read

jobs:
  checks:
    uses: ./.github/workflows/ci.yml

  release:
    needs: checks
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
      pull-requests: write
      # npm takes this job's identity in place of a token, since it is each package's trusted publisher.
      id-token: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          # Trusted publishing needs npm 11.5.1 or later, which the newest Node 24 comes with.
          # Changesets calls pnpm, and pnpm 10 hands over to that npm. Check this before moving to 11.
          node-version: 24
          check-latest: true
      - run: npm run setup
      - uses: changesets/action@v1
        with:
          version: npm run changeset -- version
          publish: npm run release
          title: Version the packages
          commit: Version the packages
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
