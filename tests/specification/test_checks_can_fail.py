"""Each check finds the kind of fault that it is named for, in a function that has no other."""

from itertools import cycle

import numpy as np
import pytest
from suites import each_metric, oracle_of, trial_of

from metricgate import kernels
from metricgate.engine.judges import outcome_of
from metricgate.model.observation import Observation, Signal
from metricgate.model.outcome import Demand, Differs
from metricgate.model.value import each_number
from metricgate.properties import metrics
from metricgate.properties.checks import Rule

SHARES = cycle([1.02, 1.07, 0.95])  # no two calls in a row err alike, so a pair shows it too
OTHER_ERROR = Signal(("KeyError", "Exception"), "other words")


def a_little_off(got):
    share = next(SHARES)

    def spoiled(numbers):
        return np.where(np.isfinite(numbers), numbers * share + (share - 1) / 2, 0.25)

    return got._replace(value=each_number(got.value, spoiled))


def far_off(got):
    """For a law of one result, such as its bounds."""
    sign = np.sign(next(SHARES) - 1)
    return got._replace(value=each_number(got.value, lambda numbers: sign * (7.5 + 3 * numbers)))


def other_error(got):
    return got._replace(raised=got.raised and OTHER_ERROR)


def no_warning(got):
    return got._replace(warned=())


FAULTS = {
    Demand.REFUSED: lambda got: Observation(value={"": 0.5}) if got.raised else got,
    Demand.REFUSED_WITH_VALUE_ERROR: other_error,
    Demand.REFUSED_WITH_SENTENCE: other_error,
    Demand.REFUSED_WITH_CAUSE: other_error,
    Demand.SAME_WARNING: no_warning,
    Demand.SOME_WARNING: no_warning,
    Demand.SILENT: lambda got: got._replace(warned=(Signal(("FutureWarning",), "stray"),)),
    Demand.QUIET_PROBABILITIES: far_off,
    Demand.UNTOUCHED: lambda got: got._replace(changed_input=True),
    Demand.IS_NUMBER: lambda got: got._replace(returned="list", is_number=False),
}


@pytest.mark.parametrize("metric", each_metric())
def test_every_check_finds_its_own_kind_of_fault(metric):
    is_ours = metrics.family_of(metric) == metrics.OWN or metrics.load(metric).fixed
    right = getattr(kernels, metric) if is_ours else oracle_of(metric).spec.reference.function
    sound = trial_of(right, metric, strict=True, budget="quick")

    def is_found(check, item):
        fault = far_off if isinstance(item, Rule) else FAULTS.get(check.demand, a_little_off)
        needs_weights = check.demand is Demand.RIGHT_WITH_WEIGHTS_TOO

        def ask(case):
            got = sound.ask(case)
            if got.raised and check.demand is Demand.RIGHT_IF_ANSWERED:  # a guess in its place
                return Observation(value={"": 7.5})
            return got if needs_weights and "sample_weight" not in case.arrays else fault(got)

        faulty = sound.of(send=None)
        faulty.ask = ask
        return isinstance(outcome_of(faulty, check.demand, item), Differs)

    suite = sound.suite
    assert [c.id for c in suite.checks if not any(is_found(c, i) for i in suite.items(c))] == []
