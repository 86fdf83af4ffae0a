name: verify
on:
  push:
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 300
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: |
            3.14
            3.11
      - if: github.event_name == 'push' || github.event_name == 'pull_request'
        env:
          BEFORE: ${{ github.event.pull_request.base.sha || github.event.before }}
        # The first push of a branch has no commit before it.
        run: |
          if git cat-file -e "$BEFORE^{commit}"; then export SINCE="$BEFORE"; fi
          .ci/run
      - if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
        run: make --keep-going everything
      - if: always() && hashFiles('build/verify.md') != ''
        run: cat build/verify.md >> "$GITHUB_STEP_SUMMARY"
      - if: always() && hashFiles('metricgate.lock.json') != ''
        uses: actions/upload-artifact@v4
        with:
          name: certificate
          path: metricgate.lock.json
