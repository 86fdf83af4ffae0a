"""A proof as Markdown, for a pull request or a job summary. Users' text is always set as code."""

import re
from collections.abc import Sequence

from ..mutation.catalogue import Change
from ..mutation.fates import ACCEPTED, EQUIVALENT, TIMEOUT
from ..mutation.results import Fate, KernelProof, Problem, Proof
from . import check_text, places, proof_text, survivors
from .printable import printable

LONGEST_INPUT = 120
FOLDED = {
    "accepted mutants": ACCEPTED,
    "mutants that are equivalent by rule": EQUIVALENT,
    "mutants that timed out": TIMEOUT,
}


def render(proof: Proof) -> str:
    head, *rows = proof_text.summary(proof)
    parts = [f"# metricgate: {proof_text.colour(proof)}"]
    if (verdict := proof_text.verdict(proof)) != proof_text.colour(proof):
        parts.append(_code(verdict))
    items = [*map(_linked, proof_text.problems(proof)), *map(_code, proof_text.limits(proof))]
    parts += ["\n".join(f"- {item}" for item in items)] if items else []
    parts += [_table(head, [[_cell(name), *cells] for name, *cells in rows])]
    parts.append(proof_text.mutation_summary(proof))
    parts += dict.fromkeys(check_text.judges(kernel.result) for kernel in proof.kernels)
    parts += [part for k in proof.kernels if not k.result.passed for part in _section(k)]
    doubted = proof_text.doubted(proof)
    parts += _mutants("Open mutants", proof_text.open_mutants(proof))
    parts += _mutants("Accepted mutants that are not equivalent", doubted)
    parts += [part for k in proof.kernels if k.result.passed for part in _section(k)]
    if remarks := proof_text.shared_remarks(proof):
        parts += ["## Remarks", _block("\n".join(remarks))]
    if named := [row for kernel in proof.kernels for row in _defects(kernel)]:
        table = _table(["named defect", "caught by", "smallest input"], named)
        parts.append(_folded(f"{len(named)} named defects", table))
    for title, status in FOLDED.items():
        if shown := [survivors.whole(*m) for m in proof.having(status) if m not in doubted]:
            parts.append(_folded(f"{len(shown)} {title}", _block("\n\n".join(shown))))
    return "\n\n".join(parts) + "\n"


def _linked(problem: Problem) -> str:
    place = places.of_problem(problem)
    return f"[{_code(problem.text)}](#{place})" if place else _code(problem.text)


def _anchored(place: str, text: str) -> str:
    return f'<a id="{place}"></a>\n\n{text}' if place else text


def _section(kernel: KernelProof) -> list[str]:
    blocks = [_anchored(place, _block(text)) for place, text in places.findings(kernel)]
    title = _anchored(places.of_kernel(kernel.number), f"## {_code(kernel.result.target)}")
    return [title, *blocks] if blocks else []


def _mutants(title: str, found: Sequence[tuple[Fate, Change]]) -> list[str]:
    blocks = [_anchored(places.of_mutant(c), _block(survivors.whole(f, c))) for f, c in found]
    return [f"## {title}", *blocks] if blocks else []


def _defects(kernel: KernelProof) -> list[list[str]]:
    rows = []
    for defect in kernel.defects:
        case = defect.failure.input if defect.failure else "-"
        case = case if len(case) <= LONGEST_INPUT else f"{case[:LONGEST_INPUT]}..."
        caught = f"NOT CAUGHT: {defect.problem}" if defect.problem else defect.caught_by[0]
        rows.append(list(map(_cell, [f"{kernel.result.metric}: {defect.name}", caught, case])))
    return rows


def _table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rows])


def _folded(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"


def _cell(text: str) -> str:
    return _code(text).replace("|", r"\|")


def _code(text: str) -> str:
    fence = _fence(text, 1)
    return f"{fence} {printable(text)} {fence}" if "`" in text else f"`{printable(text)}`"


def _block(text: str) -> str:
    fence = _fence(text, 3)
    return f"{fence}text\n{text}\n{fence}"


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
