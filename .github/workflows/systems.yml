# Installs a built wheel without a compiler on each system and Python, and runs the demo and the tests.
name: Systems

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  install:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.12", "3.13", "3.14"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip wheel --no-deps --wheel-dir dist .
      - run: python -m pip install --only-binary ':all:' dist/*.whl
      - run: quillprint demo
        working-directory: ${{ runner.temp }}

  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: ${{ matrix.python }}
      - run: uv sync --locked
      # With --platform, it checks the branches that the other systems take.
      - run: for system in linux darwin win32; do uv run mypy --platform "$system" shared services; done
        if: runner.os == 'Linux' && matrix.python == '3.11'
      # The image and the chart are for Linux, and .ci/run tests them.
      - run: uv run pytest -n auto --maxprocesses 4 --dist loadfile --ignore tests/deploy
