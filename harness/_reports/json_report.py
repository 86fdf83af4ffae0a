"""Results as strict JSON."""

import json
from dataclasses import asdict
from typing import Any

from ..engine.results import CheckResult, Failure, Result
from ..engine.stored import LARGEST_SAVED, encoded, plain
from ..model.observation import Observation

SCHEMA = 1


def dumped(document: dict[str, Any]) -> str:
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def of_check(result: Result) -> dict[str, Any]:
    return {
        "schema": SCHEMA,
        "verdict": result.verdict,
        "target": result.target,
        "metric": result.metric,
        "options": plain(asdict(result.options)),
        "inputs": result.inputs,
        "notes": list(result.notes),
        "checks": list(map(_check, result.checks)),
    }


def _check(check: CheckResult) -> dict[str, Any]:
    optional = {
        "reason": check.reason,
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
        "exact": plain(failure.exact),
        "bound": plain(failure.bound),
        "note": failure.note or None,
        "likely_cause": failure.cause or None,
        "regression_test": failure.test and str(failure.test),
    }


def of_observation(got: Observation) -> dict[str, Any]:
    return {
        "value": plain(got.value),
        "raised": got.raised and str(got.raised),
        "warned": list(map(str, got.warned)),
        "trouble": got.detail or None,
    }
