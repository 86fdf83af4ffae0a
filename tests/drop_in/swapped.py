"""A pytest plugin that puts the kernels in place of scikit-learn's functions, for its own tests.

The wording of messages and the class of our warning are set aside. A sparse matrix must be refused
in plain words, and is then passed as a dense one. `failures.toml` lists the tests that must fail.
"""

import functools
import sys
import tomllib
from collections import Counter
from itertools import product
from pathlib import Path

import pytest
from scipy.sparse import issparse
from sklearn import exceptions, metrics

from metricgate import kernels

LISTED = tomllib.loads(Path(__file__).with_name("failures.toml").read_text("utf-8"))
CALLED, SPARSE = "called a kernel", "gave one a sparse matrix"
seen = set()


def dense(value):
    return value.toarray() if issparse(value) else value


def watched(kernel):
    @functools.wraps(kernel)
    def call(*data, **options):
        seen.add(CALLED)
        if any(map(issparse, [*data, *options.values()])):
            seen.add(SPARSE)
            with pytest.raises(ValueError) as refusal:
                kernel(*data, **options)
            assert "Sparse input is not supported" in str(refusal.value)
        return kernel(*map(dense, data), **{key: dense(each) for key, each in options.items()})

    return call


def in_any_words(expectation):
    return lambda *expected, match=None, **more: expectation(*expected, **more)


def pytest_configure():
    for name, module in list(sys.modules.items()):
        if name.startswith(kernels.__name__) and hasattr(module, "UndefinedMetricWarning"):
            module.UndefinedMetricWarning = exceptions.UndefinedMetricWarning
    pytest.raises, pytest.warns = in_any_words(pytest.raises), in_any_words(pytest.warns)
    by_name = metrics.pairwise.PAIRWISE_DISTANCE_FUNCTIONS
    for name in kernels.__all__:
        if original := getattr(metrics, name, None) or getattr(metrics.pairwise, name, None):
            kernel = watched(getattr(kernels, name))
            by_name |= {key: kernel for key, each in by_name.items() if each is original}
            # In its own module too, where pickle looks for it.
            for module in (metrics, metrics.pairwise, sys.modules[kernel.__module__]):
                if hasattr(module, name):
                    setattr(module, name, kernel)


def pytest_collection_modifyitems(items):
    for item, entry in product(items, [*LISTED["wording"], *LISTED["failure"]]):
        if item.name in entry["tests"]:
            item.add_marker(pytest.mark.xfail(reason=entry["reason"], strict=True))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(call):
    report = yield
    if call.when == "call":
        report.user_properties += [(what, True) for what in sorted(seen)]
        seen.clear()
    return report


def pytest_terminal_summary(terminalreporter):
    reports = [report for some in terminalreporter.stats.values() for report in some]
    counts = Counter(what for r in reports for what, _ in getattr(r, "user_properties", ()))
    for kind, entries in LISTED.items():
        terminalreporter.line(f"Listed under {kind}: {sum(len(e['tests']) for e in entries)}")
    terminalreporter.line(f"{counts[CALLED]:,} tests {CALLED}, and {counts[SPARSE]} {SPARSE}.")
