# Publishing a release on GitHub attaches the page and the program for each system to it, once the tests pass.
# With the repository variable PUBLISH_PAGE set to true, it also puts the page on GitHub Pages.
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
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          path: assets
          merge-multiple: true
      - run: cp ../web/oddsmith.html . && sha256sum oddsmith* > SHA256SUMS
        working-directory: assets
      - run: gh release upload "$TAG" assets/* --clobber
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.event.release.tag_name }}

  publish-page:
    # After `attach`, which takes every artifact of the run.
    needs: attach
    if: vars.PUBLISH_PAGE == 'true'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: mkdir site && cp web/oddsmith.html site/index.html
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v5
