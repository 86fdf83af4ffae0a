#!/bin/sh
# Takes a small project from scikit-learn to a kernel of its own, in a temporary folder.
# Each numbered folder holds the files that one step adds or changes.
set -eu
steps=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

step() { printf '\n### %s\n' "$2"; cp -R "$steps/$1/." .; }
red() { status=0; "$@" || status=$?; test "$status" -eq 1; }

step 0-start "The project dispatches to scikit-learn."
pytest -q

step 1-add-kernel "A numpy kernel with a tie fault: the gate is red."
red metricgate gate
red metricgate gate --check

step 2-fix-ties "The fault is fixed, and no mutant survives: the gate is green."
metricgate gate

step 3-switch "Dispatch switches, and scikit-learn leaves the dependencies."
metricgate gate --check
pytest -q

printf '\n### A later edit to a helper voids the certificate.\n'
echo "# an edit" >> src/churn/inputs.py
red metricgate gate --check
