name: CI

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

concurrency:
  group: ${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
    - uses: actions/checkout@v5
      with:
        persist-credentials: false
        # make e2e builds the function of an earlier commit.
        fetch-depth: 0
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache-dependency-path: "**/go.sum"
    - uses: mamba-org/setup-micromamba@v2
    - name: Let the control plane have a network namespace of its own
      run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
    - run: .ci/run
    - uses: actions/upload-artifact@v4
      if: failure()
      with:
        name: logs
        path: .out/e2e-*
        include-hidden-files: true

  packages:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
    - uses: actions/checkout@v5
      with:
        persist-credentials: false
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache-dependency-path: "**/go.sum"
    - run: make xpkg-check
    - name: Build and start the Dockerfile's image
      run: |
        docker build --tag function-kyma .
        docker run --rm function-kyma --version

  release:
    if: github.ref_type == 'tag'
    needs: [check, packages]
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: write
      packages: write
    steps:
    - uses: actions/checkout@v5
      with:
        persist-credentials: false
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false
    - name: Name the release
      run: |
        echo "REGISTRY=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}" >> "$GITHUB_ENV"
        echo "VERSION=$GITHUB_REF_NAME" >> "$GITHUB_ENV"
    - run: make xpkg-check cli-release
    - name: Publish
      env:
        GH_TOKEN: ${{ github.token }}
      run: |
        docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
        out=.out/xpkg
        .bin/crossplane xpkg push -f "$out/function-kyma-amd64.xpkg,$out/function-kyma-arm64.xpkg" "$REGISTRY/function-kyma:$VERSION"
        .bin/crossplane xpkg push -f "$out/configuration-kyma.xpkg" "$REGISTRY/configuration-kyma:$VERSION"
        gh release create "$VERSION" --verify-tag --generate-notes "$out"/*.xpkg .out/cli/*
