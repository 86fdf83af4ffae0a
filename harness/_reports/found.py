"""Describe what a fork has found, in a form that can be sent to the gate and stored."""

from ..engine.plan.example_writing import entry_for
from ..engine.results import Failure
from ..engine.run import Run
from ..engine.storage.stored import LARGEST_SAVED, encoded
from ..model.case import Case
from ..model.observation import Observation
from ..model.value import Bound
from ..mutation.results import Gap, Shown
from .evidence import aligned, answer, differing_fields, evidence, input_lines, one_line
from .json_report import of_failure, of_observation


def described(run: Run, case: Case, original: Observation, mutant: Observation) -> Gap:
    fields = differing_fields(mutant.value, original.value, Bound.of(1e-12))
    sides = [("original", answer(original, fields)), ("mutant", answer(mutant, fields))]
    document = {
        "input": encoded(case) if case.size <= LARGEST_SAVED else None,
        "original": of_observation(original),
        "mutant": of_observation(mutant),
    }
    entry = entry_for(run, case, original, mutant)
    return Gap(input_lines(case, run.suite.metric.names), aligned(sides, "  "), document, entry)


def shown(run: Run, failure: Failure) -> Shown:
    names = run.suite.metric.names
    return Shown(one_line(failure.case, names), evidence(failure, names), of_failure(failure))
