# Tests on each system and builds its wheel and archive. A tag also makes a draft release of them.
name: release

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
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: universal2-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"

      - name: Run every test
        if: runner.os == 'Linux'
        run: .ci/run

      # The other tests grade classes, which takes Linux's isolation.
      - name: Run the tests of the portable path, and every fixture
        if: runner.os != 'Linux'
        run: |
          cargo test --locked --test integration portable::
          cargo run --locked -- verify

      - name: Add both of the Mac's processors
        if: runner.os == 'macOS'
        run: rustup target add aarch64-apple-darwin x86_64-apple-darwin

      - name: Build the wheel and the archive, and grade the demo with the wheel
        env:
          TARGET: ${{ matrix.target }}
        run: .ci/package "$TARGET" --release

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: target/packages/
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      actions: read
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - name: Make a draft release
        run: |
          gh run download "$GITHUB_RUN_ID" --dir packages
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes packages/*/*
