name: CI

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

jobs:
  systems:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.12"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: ${{ matrix.python }}
      - name: Install, chat, upgrade and go back
        run: uv run scripts/check_installs.py clone-uv wheel-uv sdist-pip git-pip git-uv-tool
      - name: Install the extras that need no system library
        if: ${{ !cancelled() }}
        run: uv run scripts/check_installs.py checks mcp milvus research telegram
      - name: Test the home, the mind and the events
        if: ${{ !cancelled() }}
        # Some tests need public data that is not in the repository, and with CI set may not skip.
        run: >-
          env -u CI uv run
          --with hypothesis,pytest,pytest-asyncio,pytest-timeout,pytest-xdist
          pytest tests/mind tests/schemas tests/home/test_settings.py tests/test_windows.py

  image:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: docker build --tag hexflow .
      - run: docker run --rm hexflow replay --sample
