"""Decide whether a function is judged as its settings were written, or as it seems to be meant."""

from collections.abc import Sequence
from contextlib import suppress

from ...model.cause import Hint, as_flags
from ...model.errors import CannotRun
from ...model.outcome import FAIL, SKIPPED, Agrees, Demand, Differs
from ..adapt.signature import Prober
from ..adapt.trial import Trial
from ..answering.oracle import Oracle
from ..hints import with_hints
from ..judges import outcome_of
from ..options import Options
from ..plan.selection import selected
from ..plan.suite import Suite
from ..process.runner import Runner
from ..results import Inferred
from ..schedule import Schedule
from ..setup import set_up
from .panel import panel_of
from .renamed import under_other_names
from .search import readings

SetUp = tuple[Trial, Prober, Inferred]


def as_written(runner: Runner, oracle: Oracle, options: Options, name: str) -> SetUp:
    try:
        return *set_up(runner, oracle, options), Inferred()
    except CannotRun as error:
        if not (flags := as_flags(inferred(runner, oracle, options, name).hints)):
            raise
        raise CannotRun(f"{error} Say {flags}.") from None


def as_meant(runner: Runner, oracle: Oracle, options: Options, name: str) -> SetUp:
    """Other settings are taken only where the written ones could not have given a pass."""
    try:
        trial, prober, renamed = _with_other_names(runner, oracle, options)
    except CannotRun:
        if not (found := inferred(runner, oracle, options, name)).hints:
            raise
    else:
        is_lost = not is_right_on_a_panel(trial) and _fails_values(trial, runner)
        found = inferred(runner, oracle, options, name) if is_lost else Inferred()
        if not found.hints:
            return trial, prober, found._replace(hints=renamed)
    trial, prober, renamed = _with_other_names(runner, oracle, with_hints(options, found.hints))
    return trial, prober, found._replace(hints=(*found.hints, *renamed))


def _with_other_names(
    runner: Runner, oracle: Oracle, options: Options
) -> tuple[Trial, Prober, tuple[Hint, ...]]:
    trial, prober = set_up(runner, oracle, options)
    if renamed := tuple(under_other_names(trial, prober)):
        trial, prober = set_up(runner, oracle, with_hints(options, renamed))
    return trial, prober, renamed


def inferred(runner: Runner, oracle: Oracle, options: Options, name: str) -> Inferred:
    for best, *rivals in filter(None, [readings(runner, oracle, options, name)]):
        with suppress(CannotRun):
            set_up(runner, oracle, with_hints(options, best.hints))
            others = tuple(each.hints for each in rivals)
            return Inferred(_in_order(best.hints), bool(best.hints), tuple(map(_in_order, others)))
    return Inferred()


def is_right_on_a_panel(trial: Trial) -> bool:
    """It keeps no record of these calls, so they change no count."""
    own = trial.of(trial.send)
    outcomes = []
    for case, _ in panel_of(trial.suite):
        outcomes.append(outcome_of(own, Demand.RIGHT_VALUE, case))
        if isinstance(outcomes[-1], Differs):
            return bool(outcomes[-1].got.trouble)  # no other setting is worth a second hang
    return any(isinstance(outcome, Agrees) for outcome in outcomes)


def _fails_values(trial: Trial, runner: Runner) -> bool:
    """So the run would fail for sure. Its own record of calls stays as it is."""
    suite = Suite(trial.oracle, trial.suite.options, trial.suite.setting.interface)
    schedule = Schedule(Trial(suite, trial.adapter, runner), runner)
    outcomes = (schedule.outcome(check) for check in selected(suite) if check.group == "values")
    statuses = (outcome.status for outcome in outcomes if outcome.status != SKIPPED)
    first = next(statuses, None)
    is_asked = any(check.group == "values" for check in selected(suite))
    return is_asked and (first in (None, FAIL) or FAIL in statuses)


def _in_order(hints: Sequence[Hint]) -> tuple[Hint, ...]:
    order = ("swap", "arrays", "option", "classes", "with", "pick", "ignores")
    return tuple(sorted(hints, key=lambda hint: order.index(hint.name)))
