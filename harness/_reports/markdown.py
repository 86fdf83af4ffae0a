"""A proof as Markdown, for a pull request or a job summary. Users' text is always set as code."""

import re
from collections.abc import Sequence

from ..mutation.results import ACCEPTED, SURVIVED, TIMEOUT, UNCHECKED, KernelProof, Proof
from . import check_text, proof_text
from .evidence import one_line
from .printable import printable

LONGEST_INPUT = 120


def render(proof: Proof) -> str:
    head, *rows = proof_text.summary(proof)
    parts = [f"# metricgate: {'GREEN' if proof.passed else 'RED'}"]
    if (verdict := proof_text.verdict(proof)) not in ("GREEN", "RED"):
        parts.append(_code(verdict))
    if problems := proof_text.problems(proof):
        parts.append("\n".join(f"- {_code(problem)}" for problem in problems))
    parts += [_table(head, [[_cell(name), *cells] for name, *cells in rows])]
    parts.append(proof_text.mutation_summary(proof))
    parts += dict.fromkeys(check_text.judges(kernel.result) for kernel in proof.kernels)
    for kernel in proof.kernels:
        if findings := [*check_text.findings(kernel.result), *proof_text.remarks(kernel)]:
            parts += [f"## {_code(kernel.result.target)}", *map(_block, findings)]
    if open_mutants := proof.having(SURVIVED, UNCHECKED):
        parts += ["## Open mutants", *(_block(proof_text.mutant(*each)) for each in open_mutants)]
    if named := [row for kernel in proof.kernels for row in _defects(kernel)]:
        table = _table(["named defect", "caught by", "smallest input"], named)
        parts.append(_folded(f"{len(named)} named defects", table))
    for title, status in (("accepted mutants", ACCEPTED), ("mutants that timed out", TIMEOUT)):
        if shown := [proof_text.mutant(*each) for each in proof.having(status)]:
            parts.append(_folded(f"{len(shown)} {title}", _block("\n\n".join(shown))))
    return "\n\n".join(parts) + "\n"


def _defects(kernel: KernelProof) -> list[list[str]]:
    rows = []
    for defect in kernel.defects:
        case = one_line(defect.failure.case, kernel.result.arguments) if defect.failure else "-"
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
