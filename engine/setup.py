"""Find out how a function is called, and make the trial in which it meets its checks."""

from dataclasses import replace
from functools import partial

from ..properties.setting import Interface
from .adapt.lacks import lacking_keywords
from .adapt.signature import Prober
from .adapt.trial import Trial
from .answering.oracle import Oracle
from .options import Options
from .plan.pace import Pace
from .plan.shared_options import for_metric, with_sound_expectations
from .plan.suite import Suite
from .process.runner import Runner
from .streams.probing import probed


def set_up(runner: Runner, oracle: Oracle, options: Options) -> tuple[Trial, Prober]:
    oracle = oracle.under(options)
    options = for_metric(oracle, oracle.called_as(options))
    prober = Prober(runner, Suite(oracle, options))
    adapter, leaks = prober.adapter(), False
    if not adapter.shape:
        prober.refuse_other_kind(adapter)
    if adapter.methods:
        adapter, leaks = probed(prober, adapter)
    options = replace(options, arrays=adapter.options.arrays)
    keywords = adapter.takes & oracle.takes
    options = with_sound_expectations(oracle, options, keywords)
    adapter = replace(adapter, options=options)
    roles = adapter.methods.roles if adapter.methods else frozenset()
    interface = Interface(keywords, adapter.required, prober.declined(adapter), roles)
    trial = Trial(Suite(oracle, options, interface), adapter, runner, leaks)
    trial.suite.pace = Pace(
        options.timeout,
        partial(trial.suite.to_time, are_rows=True),
        lambda case: runner(adapter.call(case)),
        is_under_test=True,
    )
    oracle.compare_parameters(prober, lacking_keywords(trial, prober))
    return trial, prober
