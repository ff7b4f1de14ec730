name: test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    # As root in Debian, so that the tests of power cuts and of SSH run too.
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      options: --privileged --init --volume /dev:/dev
    timeout-minutes: 45
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git procps
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: |
            /root/.m2
            ~/.cache/mqlab
          key: test-${{ hashFiles('**/pom.xml') }}
          restore-keys: test-
      - run: scripts/test
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: test-reports
          path: "**/target/*-reports"
  action:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: ./
        with:
          scenario: examples/any-broker.yaml
