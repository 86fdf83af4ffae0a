"""Where no library sets the contract, accepting invalid input is a note and no failure."""

from collections.abc import Iterator
from contextlib import suppress

from ...model.case import Case
from ...model.value import is_finite
from ...properties.generator.features import every_bad_cell
from ..adapt.trial import Trial
from ..answering.oracle import CANNOT_TELL

ROWS, MOST_NAMED = 12, 4


def invalid_input_notes(trial: Trial) -> Iterator[str]:
    accepted = []
    for label, case in _invalid(trial):
        with suppress(*CANNOT_TELL):  # its shape may not hold such input
            if (got := trial.ask(case)).trouble:
                yield f"On invalid input ({label}) it {got.detail}."
                break
            accepted += [label] * is_finite(got.value)
    if accepted:
        more = f" and {len(accepted) - MOST_NAMED} more" * (len(accepted) > MOST_NAMED)
        yield f"It gives a number for invalid input: {', '.join(accepted[:MOST_NAMED])}{more}."


def _invalid(trial: Trial) -> Iterator[tuple[str, Case]]:
    metric, shape = trial.suite.metric, trial.adapter.shape
    assert metric.definition and shape
    for case in trial.suite.fitted([trial.suite.plan.scope("invalid").sample(ROWS)]):
        assert isinstance(case, Case)
        paired = [name for name in case.arrays if name not in metric.definition.unpaired]
        if len(paired) > 1 and not shape.view:
            yield "columns of unequal length", case.but(**{paired[-1]: case.arrays[paired[-1]][:1]})
        for each in () if shape.view else every_bad_cell(metric.domain):
            yield each.label, case.then(*each.steps)
