name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu that Qt's wheel runs on, so that the package runs on the later ones.
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install Linux packages
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          xargs sudo apt-get install --yes --no-install-recommends < packaging/linux/build-packages.txt
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - name: Lint
        if: runner.os == 'Linux'
        run: python packaging/dev.py lint
      - name: Test
        run: python packaging/dev.py test
      - name: Build, and start what was built
        run: python packaging/dev.py bundle
      - name: Install the package and use it from its menu entry
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install --yes ./dist/*.deb
          packaging/linux/try-installed
      - uses: actions/upload-artifact@v4
        with:
          name: soul-${{ runner.os }}
          path: dist/*
          if-no-files-found: error
