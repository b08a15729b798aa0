# Renders the example scenes with this repository's own action, in two shards, and gathers them into a gallery.
name: Examples
on:
  workflow_dispatch:
permissions:
  contents: read

jobs:
  render:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - uses: ./
        with:
          paths: scenes
          out-dir: out
          shard: ${{ matrix.shard }}/2
          prune: true
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: out

  gallery:
    needs: render
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true
          path: out
      - uses: ./
        with:
          paths: scenes
          out-dir: out
          verify: true
          gallery: true
      - uses: actions/upload-artifact@v7
        with:
          name: gallery
          path: out
