"""Describe the input that tells a mutant from the original."""

from ..engine.run import Run
from ..engine.stored import LARGEST_SAVED, encoded
from ..model.case import Case
from ..model.observation import Observation
from ..model.value import Bound
from ..mutation.results import Gap
from .evidence import aligned, answer, differing_fields, input_lines
from .json_report import of_observation


def described(run: Run, case: Case, original: Observation, mutant: Observation) -> Gap:
    fields = differing_fields(mutant.value, original.value, Bound.of(1e-12))
    sides = [("original", answer(original, fields)), ("mutant", answer(mutant, fields))]
    document = {
        "input": encoded(case) if case.size <= LARGEST_SAVED else None,
        "original": of_observation(original),
        "mutant": of_observation(mutant),
    }
    return Gap(input_lines(case, run.suite.names), aligned(sides, "  "), document, "")
