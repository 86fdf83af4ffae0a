"""Load what judges a function: a metric's oracle, or a reference of the user's."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from inspect import Signature
from typing import Any

from ._candidate import definition_of
from .engine.against.calling import Calling
from .engine.against.old_function import OldFunction
from .engine.answering.derived_metric import DerivedMetric
from .engine.answering.known_metric import KnownMetric
from .engine.answering.oracle import Oracle
from .engine.options import Options
from .engine.plan.suite import Suite
from .engine.process.runner import Runner
from .properties import definitions, metrics
from .properties.column import columns_in
from .properties.groups import BUDGETS
from .properties.input_names import OWN_COLUMNS, OWN_DATA, OWN_STRATEGY
from .properties.metric import Metric
from .properties.setting import Interface

# Of the old function. It is asked for only if it is needed, since it waits for an import.
OldSignature = Callable[[], Signature | None]


def metric_of(name: str, options: Options, brought: Callable[[], Any]) -> Metric:
    """`brought` gives the user's own strategy or definition, or the metric of their table."""
    if name in metrics.names() and not options.against:
        return metrics.load(name, options.classes)
    if name in definitions.names() and not (options.against or definition_of(name)):
        from .properties import derived

        return derived.metric_of(definitions.load(name))
    from .properties import defined, inputs  # they import every domain
    from .properties.domains.own_strategy import Drawer

    if name == OWN_STRATEGY:
        drawer = Drawer(brought(), options.inputs, options.seed, BUDGETS[options.budget])
        metric = inputs.of_strategy(drawer)
    elif name == OWN_COLUMNS:
        metric = inputs.of_columns(columns_in(options.inputs))
    elif name == OWN_DATA:
        metric = brought()
    elif definition_of(name):
        metric = defined.metric_of(brought(), name)
    elif name in definitions.names():
        metric = defined.metric_of(definitions.load(name), name)
    else:
        metric = inputs.load(name, options.classes)
    return inputs.to_compare(metric, options.option) if options.against else metric


def _with_names(metric: Metric, signature: Signature | None) -> Metric:
    """A strategy's arguments are shown under the names of the old function's parameters."""
    parameters = signature.parameters.values() if signature and metric.domain.own else ()
    names = tuple(each.name for each in parameters if each.kind < each.VAR_POSITIONAL)
    count = len(metric.positional)
    return replace(metric, arguments=names[:count]) if len(names) >= count else metric


def suite_to_list(metric: Metric, options: Options, is_a_class: bool) -> Suite:
    """It has the checks, and starts no process."""
    interface = Interface(frozenset(metric.keywords), methods=frozenset(["update"] * is_a_class))
    return Suite(KnownMetric(metric, options.strict), options, interface)


def oracle_of(metric: Metric, options: Options) -> Oracle:
    if metric.formulas:
        return DerivedMetric(metric)
    if metric.definition:
        from .engine.against.defined_metric import DefinedMetric  # it imports every domain

        return DefinedMetric(metric, options)
    return KnownMetric(metric, options.strict)


@contextmanager
def oracle_for(
    runner: Runner,
    name: str,
    options: Options,
    metric: Callable[[OldSignature], Metric],
    start_old_function: Callable[[], Runner] | None,
) -> Iterator[Oracle]:
    """`runner` and `name` are those of the function under test."""
    if not start_old_function:
        yield oracle_of(metric(lambda: None), options)
        return
    with closing(Calling(start_old_function, options.against)) as calling:
        if options.inputs:  # a strategy's file may import it, which is only safe if this succeeds
            _ = runner.description, calling.runner.description
        own = metric(lambda: calling.runner.description.signature)
        own = _with_names(own, calling.runner.description.signature)
        old_function = OldFunction(own, options, calling)
        old_function.meet(runner, name)
        yield old_function
