"""Load what judges a function: a metric's oracle, or a reference of the user's."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any

from .engine.against.calling import Calling
from .engine.against.rival import Rival
from .engine.answers import Answers
from .engine.options import Options
from .engine.process.caller import Caller
from .engine.streams.protocol import Methods
from .engine.suite import Profile, Suite
from .oracles import libraries
from .oracles.libraries import linear, monotone, refuse_lacking, refuse_unsupported, utils
from .properties import metrics
from .properties.groups import BUDGETS
from .properties.input_names import OWN_STRATEGY
from .properties.metric import Metric

Strategy = Callable[[], Any]  # gives the user's own
# What our own references call in scikit-learn.
HELPERS = (
    *(utils.check_array, utils.check_consistent_length, utils.column_or_1d),
    *(monotone.IsotonicRegression, monotone.isotonic_regression, linear.LogisticRegression),
    *(libraries.metrics.roc_auc_score, libraries.metrics.average_precision_score),
    *(libraries.metrics.brier_score_loss, libraries.metrics.confusion_matrix),
)


def metric_of(name: str, options: Options, strategy: Strategy) -> Metric:
    if name in metrics.members(metrics.OWN):
        _refuse_missing_helpers()
    if not options.against:
        return metrics.load(name, options.classes)
    from .properties import inputs  # it imports every domain
    from .properties.domains.own_strategy import Drawer

    if name == OWN_STRATEGY:
        drawer = Drawer(strategy(), options.inputs, options.seed, BUDGETS[options.budget])
        return inputs.to_compare(inputs.of_strategy(drawer), options.option)
    return inputs.to_compare(inputs.load(name, options.classes), options.option)


def _refuse_missing_helpers() -> None:
    """Found only in a call, a missing one would pass for a refusal, and excuse any wrong value."""
    refuse_unsupported()
    for helper in HELPERS:
        try:
            helper.found()
        except (AttributeError, ImportError):
            refuse_lacking(f"{helper.module}.{helper.name}")


def suite_to_list(metric: Metric, options: Options, methods: Methods | None) -> Suite:
    """It has the checks, and starts no process."""
    profile = Profile(frozenset(metric.keywords), methods=methods)
    return Suite(Answers(metric, options.strict), options, profile)


@contextmanager
def answers_for(
    caller: Caller,
    name: str,
    options: Options,
    metric: Callable[[], Metric],
    start_rival: Callable[[], Caller] | None,
) -> Iterator[Answers]:
    """`caller` and `name` are those of the function under test."""
    if not start_rival:
        yield Answers(metric(), options.strict)
        return
    with closing(Calling(start_rival, options.against)) as calling:
        if options.inputs:  # a strategy's file may import it, which is only safe if this succeeds
            _ = caller.description, calling.caller.description
        rival = Rival(metric(), options, calling)
        rival.meet(caller, name)
        yield rival
