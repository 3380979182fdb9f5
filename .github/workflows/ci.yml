name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/cache@v5
        with:
          path: ~/.cache/mcmc-lab
          key: tools-${{ hashFiles('Cargo.lock', 'xtask/src/tools.rs') }}
      - run: bash .ci/run
