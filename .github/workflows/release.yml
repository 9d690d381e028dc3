# A tag such as v0.4.0 builds each platform's binary, and publishes a GitHub release and the npm
# packages. Run by hand, it builds and packs without publishing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: darwin-x64, runner: macos-15-intel }
          # The oldest runners, since a binary needs the glibc that it was built on.
          - { platform: linux-arm64, runner: ubuntu-22.04-arm }
          - { platform: linux-x64, runner: ubuntu-22.04 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: cargo build --locked --release --package agent-simulator
      - name: Check that the binary, the npm package and the tag agree
        run: |
          version=$(node --print 'require("./packages/agent-simulator/package.json").version')
          test "$(target/release/agent-simulator --version)" = "agent-simulator $version"
          test "$GITHUB_REF_TYPE" != tag || test "$GITHUB_REF_NAME" = "v$version"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: target/release/agent-simulator
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          registry-url: https://registry.npmjs.org
      - uses: actions/download-artifact@v5
        with:
          path: built
      - run: npm ci --ignore-scripts
      - name: Pack
        run: |
          mkdir archives
          binaries=()
          for folder in built/*; do
            platform=$(basename "$folder")
            chmod +x "$folder/agent-simulator"
            cp LICENSE "$folder"
            tar -czf "archives/agent-simulator-$platform.tar.gz" -C "$folder" agent-simulator LICENSE
            binaries+=("$platform=$folder/agent-simulator")
          done
          (cd archives && sha256sum ./*.tar.gz >SHA256SUMS)
          npx tsx scripts/pack-npm.ts packed "${binaries[@]}"
      - name: Publish to npm, binaries first
        if: github.event_name == 'push'
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          for package in ./packed/binaries/*.tgz ./packed/*.tgz; do
            npm publish --access public "$package"
          done
      - name: Publish the release
        if: github.event_name == 'push'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes archives/*
