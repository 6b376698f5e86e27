# A tag makes a draft release. Nothing goes to npm, crates.io or an extension marketplace.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  web:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
      - run: ./dev package
      - run: ./dev test-packages
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: test -f "packages/inforce-${GITHUB_REF_NAME#v}.vsix"
      - uses: actions/upload-artifact@v4
        with:
          name: package-web
          path: |
            packages/*.tgz
            packages/*.vsix
            packages/inforce-site-*
      - uses: actions/upload-artifact@v4
        with:
          name: viewer
          path: target/embed/viewer.html

  cli:
    needs: web
    strategy:
      matrix:
        # The older Ubuntu, so that the program runs with an older C library.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2022]
    runs-on: ${{ matrix.os }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: viewer
          path: target/embed
      - run: rustup toolchain install 1.95 --profile minimal --no-self-update && rustup default 1.95
      - run: scripts/archive-cli
      - run: target/release/inforce view --output target/audit.html
      - uses: actions/upload-artifact@v4
        with:
          name: package-${{ matrix.os }}
          path: packages/*

  draft:
    if: github.ref_type == 'tag'
    needs: cli
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: package-*
          merge-multiple: true
      - run: sha256sum inforce-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes --repo "$GITHUB_REPOSITORY" inforce-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
