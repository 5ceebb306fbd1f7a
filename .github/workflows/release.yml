# A tag such as v1.2.3 makes a draft release with the downloads. A run by hand only keeps them as an artifact.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install Rust and the cross tools
        run: |
          rustup toolchain install stable --profile minimal --target aarch64-unknown-linux-gnu
          rustup default stable
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends gcc-aarch64-linux-gnu libc6-dev-arm64-cross
      - name: Build the downloads
        run: |
          SOURCE_DATE_EPOCH=$(git log -1 --format=%ct) dist/build target/downloads
          ls target/downloads/*-x86_64-linux.tar.gz target/downloads/*-aarch64-linux.tar.gz
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test -f "target/downloads/judge-${GITHUB_REF_NAME#v}-x86_64-linux.tar.gz"
      - uses: actions/upload-artifact@v4
        with:
          name: downloads
          path: target/downloads
          if-no-files-found: error

  try:
    needs: build
    strategy:
      matrix:
        os: [ubuntu-22.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: downloads
          path: downloads
      - run: .ci/install wheel downloads

  publish:
    if: github.ref_type == 'tag'
    needs: try
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: downloads
          path: downloads
      - run: gh release create "$GITHUB_REF_NAME" downloads/* --draft --verify-tag --title "judge ${GITHUB_REF_NAME#v}" --notes ""
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
