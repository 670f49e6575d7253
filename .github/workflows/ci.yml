name: CI

on:
  push:
    branches: [main]
  pull_request:

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    # The checks install Debian's packages, as root. FUSE and namespaces need the privileges.
    container:
      image: node:20-bookworm
      options: --init --privileged
    steps:
      - uses: actions/checkout@v4
      # For the JDKs, and for Node for Windows.
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      # The runner's own user owns both, and neither git nor Tazza's cache trusts another's folder.
      - run: chown -R root "$GITHUB_WORKSPACE" "$HOME"
      - run: .ci/run

  clone:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
        node: [20, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - run: npm start -- examples/Hello.java
      - run: npm test
