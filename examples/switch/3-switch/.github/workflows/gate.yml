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
      - uses: actions/cache@v5
        with:
          path: .metricgate/mutants
          key: metricgate-${{ github.sha }}
          restore-keys: metricgate-
      - run: metricgate gate --markdown "$GITHUB_STEP_SUMMARY"
