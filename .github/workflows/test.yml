name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        # macos-latest has an Arm processor.
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - uses: actions/cache@v6
        with:
          path: |
            ~/.cargo/registry
            target
          key: test-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('Cargo.lock') }}
      - run: cargo +stable test --locked --no-fail-fast
      # On Windows this runs in PowerShell, which leaves the wildcard to the program.
      - run: target/debug/oddsmith check sweeps/*.toml
      - if: runner.os == 'Linux'
        uses: actions/setup-node@v7
        with:
          node-version: 26
      - name: Hold the committed page to the program's figures
        if: runner.os == 'Linux'
        run: tests/browser/run page.figures.test.js
        env:
          ODDSMITH_BROWSER: chromium
          RUSTUP_TOOLCHAIN: stable
