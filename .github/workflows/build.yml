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
        # The oldest Ubuntu that GitHub supports, so that the package runs on the later ones.
        os: [ubuntu-24.04, macos-latest, windows-latest]
        # The oldest Python that Soul runs on, which the packages hold, and the newest.
        python: ["3.11", "3.15"]
        include:
          - os: macos-15-intel
            python: "3.11"
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      PACKAGES: ${{ matrix.python == '3.11' }}
      SIGNS_MAC: ${{ github.ref_type == 'tag' && secrets.MACOS_CERTIFICATE != '' }}
      SIGNS_WINDOWS: ${{ github.ref_type == 'tag' && secrets.WINDOWS_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        shell: bash
        run: grep -F "__version__ = \"${GITHUB_REF_NAME#v}\"" app/soul/__init__.py
      - name: Install Linux packages
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          xargs sudo apt-get install --yes --no-install-recommends < packaging/linux/build-packages.txt
      - name: Install NSIS
        if: runner.os == 'Windows' && env.PACKAGES == 'true'
        run: choco install nsis --yes --no-progress
      - name: Lint
        if: runner.os == 'Linux' && matrix.python == '3.11'
        run: python packaging/dev.py lint
      - name: Test
        run: python packaging/dev.py test
      - name: Unlock the Apple certificate
        if: runner.os == 'macOS' && env.PACKAGES == 'true' && env.SIGNS_MAC == 'true'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_APP_PASSWORD }}
          APPLE_TEAM: ${{ secrets.APPLE_TEAM_ID }}
        run: |
          echo "$CERTIFICATE" | base64 --decode > "$RUNNER_TEMP/apple.p12"
          security create-keychain -p "$PASSWORD" signing.keychain
          security default-keychain -s signing.keychain
          security set-keychain-settings -t 3600 signing.keychain
          security unlock-keychain -p "$PASSWORD" signing.keychain
          security import "$RUNNER_TEMP/apple.p12" -P "$PASSWORD" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -s -k "$PASSWORD" signing.keychain > /dev/null
          echo "MACOS_SIGNING_IDENTITY=Developer ID Application" >> "$GITHUB_ENV"
          if [ -n "$APPLE_ID" ]; then
            xcrun notarytool store-credentials soul --apple-id "$APPLE_ID" --password "$APPLE_PASSWORD" --team-id "$APPLE_TEAM"
            echo "MACOS_NOTARY_PROFILE=soul" >> "$GITHUB_ENV"
          fi
      - name: Unpack the Windows certificate
        if: runner.os == 'Windows' && env.PACKAGES == 'true' && env.SIGNS_WINDOWS == 'true'
        shell: bash
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
        run: |
          echo "$CERTIFICATE" | base64 --decode > "$RUNNER_TEMP/windows.pfx"
          echo "WINDOWS_CERTIFICATE_FILE=$RUNNER_TEMP/windows.pfx" >> "$GITHUB_ENV"
      - name: Build, and do the main job with what was built
        if: env.PACKAGES == 'true'
        env:
          WINDOWS_CERTIFICATE_PASSWORD: ${{ env.SIGNS_WINDOWS == 'true' && secrets.WINDOWS_CERTIFICATE_PASSWORD || '' }}
          WINDOWS_TIMESTAMP_URL: ${{ vars.WINDOWS_TIMESTAMP_URL }}
        run: python packaging/dev.py bundle
      - name: Install the package and use it from its menu entry
        if: runner.os == 'Linux' && env.PACKAGES == 'true'
        run: |
          sudo apt-get install --yes ./dist/*.deb
          packaging/linux/try-installed
      - uses: actions/upload-artifact@v7
        if: env.PACKAGES == 'true'
        with:
          name: soul-${{ matrix.os }}
          path: dist/*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - name: Attach the packages to the release
        run: |
          gh run download "$GITHUB_RUN_ID" --pattern 'soul-*' --dir packages
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --notes "See CHANGELOG.md."
          gh release upload "$GITHUB_REF_NAME" packages/*/* --clobber
