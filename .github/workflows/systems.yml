# Builds and tests on real macOS, Windows and Arm machines, which .ci/run can only emulate or not run
# at all. The release files of `make dist` are tried there too.
name: Systems

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  from-source:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel, ubuntu-24.04-arm, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    defaults:
      run:
        shell: ${{ startsWith(matrix.runner, 'windows') && 'msys2 {0}' || 'bash' }}
    steps:
      - uses: actions/checkout@v4
      - if: runner.os == 'Windows'
        uses: msys2/setup-msys2@v2
        with:
          msystem: CLANG64
          pacboy: clang:p cmake:p ninja:p
      - run: cmake -B build -G Ninja -DREDPOLL_TESTS=ON -DREDPOLL_MEDIA=OFF
      - run: cmake --build build
      - run: ctest --test-dir build --output-on-failure

  release-files:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: PATH="$(dirname "$MAMBA_EXE"):$PATH" make dist
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: build/dist

  wheels:
    needs: release-files
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel, ubuntu-24.04, ubuntu-24.04-arm, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - run: python -m pip install numpy
      - run: python -m pip install --no-index --only-binary redpoll --find-links dist redpoll
      - run: python tests/dist/use_wheel.py examples/digits/digits_int8.tflite
