"""A proof as one HTML page that needs no other file, and runs no script."""

from collections import Counter
from importlib.resources import files
from itertools import groupby
from typing import Any

import jinja2

from ..engine.results import PASS
from ..mutation.results import ACCEPTED, KILLED, SURVIVED, TIMEOUT, UNCHECKED, Proof
from . import check_text, error_plot, proof_text
from .evidence import evidence
from .printable import printable


def render(proof: Proof) -> str:
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["printable"] = printable
    template = files(__package__).joinpath("page.html.jinja").read_text("utf-8")
    mutants = {
        "Open mutants": proof.having(SURVIVED, UNCHECKED),
        "Accepted mutants": proof.having(ACCEPTED),
        "Mutants that timed out": proof.having(TIMEOUT),
    }
    judges = check_text.judges(proof.kernels[0].result)
    return environment.from_string(template).render(
        passed=proof.passed,
        verdict=proof_text.verdict(proof),
        problems=proof_text.problems(proof),
        summary=proof_text.summary(proof),
        mutation=f"{proof_text.mutation_summary(proof)} {judges}",
        mutants={
            title: [proof_text.mutant(*each) for each in found]
            for title, found in mutants.items()
            if found
        },
        kernels=[_kernel(proof, index) for index in range(len(proof.kernels))],
    )


def _kernel(proof: Proof, index: int) -> dict[str, Any]:
    kernel = proof.kernels[index]
    result = kernel.result
    checks = [check for check in result.checks if check.status == PASS]
    return {
        "title": check_text.title(result),
        "findings": [*check_text.findings(result), *proof_text.remarks(kernel)],
        "checks": checks,
        "groups": [(name, len(list(some))) for name, some in groupby(checks, lambda c: c.group)],
        "breakages": [*kernel.defects, *kernel.perturbations],
        "kills": Counter(f.check for f in proof.fates if (f.status, f.kernel) == (KILLED, index)),
        "examples": [
            (defect, "\n".join(evidence(defect.failure, result.arguments)))
            for defect in kernel.defects
            if defect.failure
        ],
        "plot": error_plot.as_data_url(result.samples),
    }
