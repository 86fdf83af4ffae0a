name: gate
on: [push, pull_request]
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      # METRICGATE is a repository variable: the git URL or wheel that you install it from.
      - run: pip install -e . "$METRICGATE"
        env:
          METRICGATE: ${{ vars.METRICGATE }}
      - run: metricgate gate --check
      - uses: actions/cache/restore@v5
        with:
          path: .metricgate/mutants
          key: metricgate-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: metricgate-
      - run: metricgate gate --markdown "$GITHUB_STEP_SUMMARY"
      # A step of its own, since actions/cache saves nothing after a red gate.
      - uses: actions/cache/save@v5
        if: always()
        with:
          path: .metricgate/mutants
          key: metricgate-${{ github.run_id }}-${{ github.run_attempt }}
