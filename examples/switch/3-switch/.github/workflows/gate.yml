name: gate
on: [push, pull_request]
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      # METRICGATE is a repository variable: the git URL or wheel that you install it from.
      - run: pip install -e . "$METRICGATE"
        env:
          METRICGATE: ${{ vars.METRICGATE }}
      - run: metricgate gate --check
      - run: metricgate gate --markdown "$GITHUB_STEP_SUMMARY"
