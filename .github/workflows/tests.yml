# Runs the tests on Linux, macOS and Windows. The README says on which of them vfxrender has really been tried.
name: Tests
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"

      - if: runner.os == 'Linux'
        run: make test wheels

      - name: Put Chrome on the path
        if: runner.os == 'macOS'
        run: |
          printf '#!/bin/sh\nexec "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" "$@"\n' > "$RUNNER_TEMP/chrome"
          chmod +x "$RUNNER_TEMP/chrome"
          echo "$RUNNER_TEMP" >> "$GITHUB_PATH"

      # Windows runners have only OpenGL 1.1, so they get Mesa's llvmpipe beside python.exe.
      - name: Install Mesa
        if: runner.os == 'Windows'
        run: |
          "$CONDA/Scripts/conda" create -y -p "$RUNNER_TEMP/mesa" --override-channels -c conda-forge mesalib
          cp -n "$RUNNER_TEMP"/mesa/Library/bin/*.dll "$(dirname "$(command -v python)")"

      # Many tests use signals, shell scripts or links, so Windows runs those that `make wine` does.
      - if: runner.os != 'Linux'
        env:
          TESTS: ${{ runner.os == 'Windows' && '@tests/systems/windows.txt' || 'tests' }}
        run: |
          python -m pip install --editable '.[dev]'
          python -m pytest -q -n auto --dist worksteal "$TESTS"
