"""A proof as one HTML page that needs no other file, and runs no script."""

from importlib.resources import files
from itertools import groupby
from typing import Any

import jinja2

from ..model.outcome import PASS
from ..mutation.fates import ACCEPTED, EQUIVALENT, TIMEOUT
from ..mutation.results import KernelProof, Proof
from . import check_text, error_plot, places, proof_text, survivors
from .printable import printable


def render(proof: Proof) -> str:
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["printable"] = printable
    template = files(__package__).joinpath("page.html.jinja").read_text("utf-8")
    doubted = proof_text.doubted(proof)
    mutants = {
        ("Open mutants", True): proof_text.open_mutants(proof),
        ("Accepted mutants that are not equivalent", True): doubted,
        ("Accepted mutants", False): [m for m in proof.having(ACCEPTED) if m not in doubted],
        ("Mutants that are equivalent by rule", False): proof.having(EQUIVALENT),
        ("Mutants that timed out", False): proof.having(TIMEOUT),
    }
    judges = check_text.judges(proof.kernels[0].result)
    return environment.from_string(template).render(
        colour=proof_text.colour(proof),
        verdict=proof_text.verdict(proof).removesuffix(" Its limits:"),
        problems=[(each.text, places.of_problem(each)) for each in proof_text.problems(proof)],
        limits=proof_text.limits(proof),
        summary=proof_text.summary(proof),
        mutation=f"{proof_text.mutation_summary(proof)} {judges}",
        remarks="\n".join(proof_text.shared_remarks(proof)),
        mutants=[
            (title, is_open, [(places.of_mutant(c), survivors.whole(f, c)) for f, c in found])
            for (title, is_open), found in mutants.items()
            if found
        ],
        kernels=list(map(_kernel, proof.kernels)),
    )


def _kernel(kernel: KernelProof) -> dict[str, Any]:
    result = kernel.result
    checks = [check for check in result.checks if check.status == PASS]
    return {
        "title": check_text.title(result),
        "place": places.of_kernel(kernel.number),
        "is_red": not result.passed,
        "findings": places.findings(kernel),
        "groups": [(name, list(some)) for name, some in groupby(checks, lambda c: c.group)],
        "defects": kernel.defects,
        "breakages": [*kernel.defects, *kernel.perturbations],
        "kills": kernel.kills,
        "examples": [
            (defect, "\n".join(defect.failure.lines)) for defect in kernel.defects if defect.failure
        ],
        "plot": error_plot.as_data_url(result.samples),
    }
