"""Load what judges a function: a metric's oracle, or a reference of the user's."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any

from .engine.against.calling import Calling
from .engine.against.old_function import OldFunction
from .engine.answering.known_metric import KnownMetric
from .engine.answering.oracle import Oracle
from .engine.options import Options
from .engine.plan.suite import Suite
from .engine.process.runner import Runner
from .properties import metrics
from .properties.groups import BUDGETS
from .properties.input_names import OWN_STRATEGY
from .properties.metric import Metric
from .properties.setting import Interface

Strategy = Callable[[], Any]  # gives the user's own


def metric_of(name: str, options: Options, strategy: Strategy) -> Metric:
    if not options.against:
        return metrics.load(name, options.classes)
    from .properties import inputs  # it imports every domain
    from .properties.domains.own_strategy import Drawer

    if name == OWN_STRATEGY:
        drawer = Drawer(strategy(), options.inputs, options.seed, BUDGETS[options.budget])
        return inputs.to_compare(inputs.of_strategy(drawer), options.option)
    return inputs.to_compare(inputs.load(name, options.classes), options.option)


def suite_to_list(metric: Metric, options: Options, is_a_class: bool) -> Suite:
    """It has the checks, and starts no process."""
    interface = Interface(frozenset(metric.keywords), methods=frozenset(["update"] * is_a_class))
    return Suite(KnownMetric(metric, options.strict), options, interface)


@contextmanager
def oracle_for(
    runner: Runner,
    name: str,
    options: Options,
    metric: Callable[[], Metric],
    start_old_function: Callable[[], Runner] | None,
) -> Iterator[Oracle]:
    """`runner` and `name` are those of the function under test."""
    if not start_old_function:
        yield KnownMetric(metric(), options.strict)
        return
    with closing(Calling(start_old_function, options.against)) as calling:
        if options.inputs:  # a strategy's file may import it, which is only safe if this succeeds
            _ = runner.description, calling.runner.description
        old_function = OldFunction(metric(), options, calling)
        old_function.meet(runner, name)
        yield old_function
