"""Run an entry of a corpus as a user would, through `metricgate.check` and its JSON alone."""

import json
import os
import re
from pathlib import Path

import pytest

import metricgate

# The numbers of a wrong fast path are wrong, so a failure of some other kind would be no catch.
KINDS = ("wrong value", "accepts invalid input", "different convention")
# For each wrong entry, the causes that are true of it. Model-labelled, from its source.
RECORDED = json.loads(Path(__file__).with_name("true_causes.json").read_text())
NO_CATCH = dict.fromkeys(["warnings", "interface.inputs_untouched"], "it is not about a number")


def of_the_corpus(entries, always=(), budget="default"):
    """Each entry at each seed and the default budget. Every run tries `always`, at `budget`."""
    seeds = range(int(os.environ.get("CORPUS_SEEDS", "1")))
    return pytest.mark.parametrize(
        ("entry", "seed", "budget"),
        [
            *((entry, 0, budget) for entry in always),
            *(
                pytest.param(entry, seed, "default", marks=pytest.mark.corpus)
                for seed in seeds
                for entry in entries
                if not (entry in always and (seed, budget) == (0, "default"))
            ),
        ],
        ids=str,
    )


def checked(entry, **options):
    """The entry's own options win."""
    options |= dict(entry.options)
    return metricgate.check(entry.function, entry.metric, isolate=False, **options)


def failures(entry, **options):
    result = checked(entry, **options)
    assert_true_advice(entry, result, options.get("seed"))
    return _failures_in(result)


def _failures_in(result):
    checks = result.to_dict()["checks"]
    return [check["failure"] for check in checks if check["status"] == "fail"]


def is_right_if_called_otherwise(entry, **options):
    """Its recorded cause then names one of the inferred settings."""
    result = checked(entry, **options)
    flags = " ".join(word for hint in result.inferred.hints for word in hint.words)
    return not result.passed and not result.failures and entry.cause in flags


def assert_true_advice(entry, result, seed):
    """Each cause is a recorded one, and the advised settings are taken."""
    document = result.to_dict()
    failed = [check for check in document["checks"] if check["status"] == "fail"]
    causes = {_without_lines(c["failure"]["likely_cause"] or "") for c in failed} - {""}
    if file := os.environ.get("RECORD_CAUSES"):
        with Path(file).open("a") as record:
            record.write(json.dumps([str(entry), sorted(causes)]) + "\n")
    elif not seed:  # another seed may find another input, with another true cause
        assert causes <= {*RECORDED.get(str(entry), ())}
    if settings := document["next"]["settings"]:
        written = dict(entry.options)
        for name in {"option", "allow", "expect"} & settings.keys() & written.keys():
            settings[name] = _joined(written[name], settings[name])
        checked(entry._replace(options=written | settings), only="values", budget="quick")


def _joined(written, advised):
    if isinstance(advised, dict):
        return written | advised
    texts = [f"{k}={v!r}" for k, v in written.items()] if isinstance(written, dict) else written
    return [*([texts] if isinstance(texts, str) else texts), *advised]


def _without_lines(cause):
    return re.sub(r" \(\S+, line \d+\)", "", cause)


def has_a_wrong_number(entry, **options):
    """All checks run only if the first failure is of another kind."""
    for fail_fast in (True, False):
        found = failures(entry, allow=NO_CATCH, fail_fast=fail_fast, **options)
        if not found or any(failure["kind"] in KINDS for failure in found):
            return bool(found)
    return False


def run_regression_test(failure, written_for, function):
    """On `function`, in place of the one that it was written for."""
    name = written_for.__qualname__
    scope = {"function": function, name: function}
    exec(re.sub(rf"(?m)^from \S+ import {re.escape(name)}$", "", failure["regression_test"]), scope)
    [test] = [value for name, value in scope.items() if name.startswith("test_")]
    test()


def assert_its_test_fails(failure, function):
    """By its assertion, or by what the function raises or warns. Not by a mistake of its own."""
    with pytest.raises((Exception, pytest.fail.Exception)) as error:
        run_regression_test(failure, function, function)
    is_assertion = isinstance(error.value, AssertionError | pytest.fail.Exception)
    # The test's `float` refuses a result that has several parts.
    is_assertion |= isinstance(failure["yours"]["value"], dict) and error.type is TypeError
    assert is_assertion or error.typename in str(failure["yours"]), error.value
