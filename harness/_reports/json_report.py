"""Results as strict JSON."""

import json
from collections.abc import Sequence
from typing import Any

from ..engine.hints import as_settings
from ..engine.results import CheckResult, Failure, Result
from ..engine.storage.stored import LARGEST_SAVED, encoded, plain
from ..model.observation import Observation
from ..model.value import WHOLE, Value, cells
from .causes import worded
from .next_step import advised, command
from .severity import answer

SCHEMA = 1


def dumped(document: dict[str, Any]) -> str:
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def of_check(result: Result, words: Sequence[str] = ()) -> dict[str, Any]:
    """`words` are the arguments of the command, if there was one."""
    is_to_edit = result.advice.needs_an_edit and not result.inferred.hints
    hints = [] if is_to_edit else advised(result)
    return {
        "schema": SCHEMA,
        "verdict": result.verdict,
        "answer": answer(result),
        "target": result.target,
        "metric": result.metric,
        "options": plain(result.options.as_given()),
        "inferred": as_settings(result.inferred.hints),
        "next": {
            "command": command(words, hints) if words and hints else None,
            "settings": as_settings(hints),
            "hides": list(result.advice.hides),
        },
        "inputs": result.inputs,
        "not_run": result.not_run,
        "notes": list(result.notes),
        "unjudged": list(result.unjudged),
        "cannot_replace": plain(result.lacks._asdict()),
        "unreached_lines": result.unreached and [each._asdict() for each in result.unreached],
        "calls_reference": result.calls_reference,
        "untried": list(result.limits),
        "versions": dict(result.versions),
        "checks": list(map(_check, result.checks)),
    }


def _check(check: CheckResult) -> dict[str, Any]:
    optional = {
        "reason": check.reason,
        "expected": check.expected,
        "same_as": check.same_as,
        "failure": check.failure and of_failure(check.failure),
    }
    return {
        "id": check.id,
        "group": check.group,
        "status": check.status,
        "examples": check.examples,
        "law": check.law,
    } | {name: value for name, value in optional.items() if value}


def of_failure(failure: Failure) -> dict[str, Any]:
    return {
        "kind": failure.kind,
        "size": failure.case.size,
        "input": encoded(failure.case) if failure.case.size <= LARGEST_SAVED else None,
        "yours": of_observation(failure.got),
        "scikit_learn": failure.reference and of_observation(failure.reference),
        "reference_label": failure.label or None,
        "calls": list(failure.calls) or None,
        "expected": failure.expected or None,
        "exact": _value(failure.exact),
        "bound": failure.bound and _value(failure.bound.sizes),
        "note": failure.note or None,
        "refusal": failure.refusal and of_failure(Failure(**vars(failure.refusal))),
        "likely_cause": failure.cause and worded(failure.cause),
        "depends_on": failure.depends_on or None,
        "wraps_at": failure.wraps_at or None,
        "regression_test": failure.test and str(failure.test),
    }


def of_observation(got: Observation) -> dict[str, Any]:
    return {
        "value": _value(got.value),
        "raised": got.raised and str(got.raised),
        "warned": list(map(str, got.warned)),
        "trouble": got.detail or None,
    }


def _value(value: Value | None) -> Any:
    """A single leaf stands by itself. Several go by their paths."""
    if not value or cells(value) > LARGEST_SAVED:
        return None
    return plain(value[WHOLE] if list(value) == [WHOLE] else value)
