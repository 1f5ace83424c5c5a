# Publishing a release on GitHub attaches the program for each system to it, once the tests pass.
name: Release

on:
  release:
    types: [published]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    strategy:
      matrix:
        include:
          # A Linux program needs a C library at least as new as the one that it was built with.
          - { os: ubuntu-24.04, system: linux-x86_64 }
          - { os: macos-latest, system: macos-arm64 }
          # With the C runtime linked in, it needs nothing installed.
          - { os: windows-latest, system: windows-x86_64, rustflags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    env:
      NAME: oddsmith-${{ matrix.system }}
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: cargo +stable install --locked --path . --root installed
      - run: installed/bin/oddsmith check sweeps/*.toml
      - run: mkdir "$NAME" archive && cp -R installed/bin/* LICENSE README.md docs "$NAME"
      - if: runner.os == 'Windows'
        run: 7z a "archive/$NAME.zip" "$NAME"
      - if: runner.os != 'Windows'
        run: tar -czf "archive/$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.system }}
          path: archive
          if-no-files-found: error

  attach:
    needs: [test, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum oddsmith-* > SHA256SUMS
      - run: gh release upload "$TAG" oddsmith-* SHA256SUMS --clobber
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.event.release.tag_name }}
