"""Suites that tests share, so that each input is made and answered once."""

from functools import cache

from metricgate.engine.options import Options
from metricgate.engine.suite import Suite
from metricgate.properties import metrics


@cache
def shared_suite(metric, **options):
    return Suite(metrics.load(metric), Options.of(options))
