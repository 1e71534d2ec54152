# Pushing a tag such as v0.2.0 builds each system's download, tries it, and drafts a release with them.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        # A Linux program needs the C library that it was built with or a later one, so this is the oldest Ubuntu.
        runner: [windows-latest, macos-latest, ubuntu-22.04]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install Rust
        run: |
          rustup toolchain install 1.95 --profile minimal
          rustup override set 1.95
      - name: Check that the tag names this version
        run: grep --fixed-strings --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - name: Build the download
        run: python scripts/package.py
      - name: Unpack it elsewhere, run a benchmark and import a table
        run: |
          checkout=$PWD
          cd "$RUNNER_TEMP"
          python -c 'import shutil, sys; shutil.unpack_archive(sys.argv[1])' "$checkout"/dist/hitlab-*
          cd hitlab-*/
          ./hitlab bench hitreg --rtt 0,100 --rewind none,exact --json >"$checkout/dist/$RUNNER_OS.json"
          ./hitlab weapon import "$checkout/tests/it/weapons/formats/table-1.csv" --out weapons
          ./hitlab check weapons
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ runner.os }}
          path: dist
          if-no-files-found: error

  release:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          merge-multiple: true
      - name: Check that every system gave the same results
        run: |
          diff Linux.json Windows.json
          diff Linux.json macOS.json
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum hitlab-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "Hitlab ${GITHUB_REF_NAME#v}" \
            --notes "The changes are in CHANGELOG.md." hitlab-* SHA256SUMS
