# While there are changesets, keeps a pull request that raises the versions. Merging it publishes the packages.
name: Release

on:
  push:
    branches: [main]

concurrency: release

permissions:
  contents: write
  pull-requests: write

jobs:
  release:
    # The URL of the complete source of the JDK that is packed. Nothing is released until the repository has it.
    if: vars.JDK_SOURCE != ''
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: pnpm/action-setup@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          # Exact, so that it stays the build whose source JDK_SOURCE names.
          java-version: ${{ vars.JDK_VERSION }}
      - run: npm run setup
      # The library's classes for Windows are compiled from it.
      - run: curl -fsSL "$JDK_SOURCE" -o "$RUNNER_TEMP/openjdk.tar"
        env:
          JDK_SOURCE: ${{ vars.JDK_SOURCE }}
      - uses: changesets/action@v1
        with:
          version: pnpm exec changeset version
          publish: node tools/release.js
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
          OPENJDK_SOURCE: ${{ runner.temp }}/openjdk.tar
          JDK_SOURCE: ${{ vars.JDK_SOURCE }}
