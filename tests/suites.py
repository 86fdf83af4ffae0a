"""Suites that tests share, so that each input is made and answered once."""

from functools import cache

from metricgate.properties import metrics
from metricgate.properties.options import Options
from metricgate.properties.suite import Suite


@cache
def shared_suite(metric, **options):
    return Suite(metrics.load(metric), Options.of(options))
