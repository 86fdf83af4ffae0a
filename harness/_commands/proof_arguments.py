"""The reports that `mutate` and `gate` share."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from ..engine.files import write_report

if TYPE_CHECKING:
    from .._reports.next_step import Spelling
    from ..mutation.results import Proof

FORMATS = ("json", "junit", "markdown", "html")


def add_report_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reports")
    for name in FORMATS:
        group.add_argument(f"--{name}", type=Path, metavar="FILE")


def outputs_from(args: argparse.Namespace) -> dict[str, Path | None]:
    return {f"--{name}": getattr(args, name) for name in FORMATS}


def report(
    proof: "Proof", args: argparse.Namespace, spelled: "Spelling", offers_accepting: bool = True
) -> None:
    from .._reports import html, json_report, junit, markdown, proof_json, proof_text
    from .._reports.saved_tests import save_tests

    if args.json:
        write_report(args.json, json_report.dumped(proof_json.of_proof(proof)))
    if args.junit:
        results = [kernel.result for kernel in proof.kernels]
        demands = {name: [p.text for p in problems] for name, problems in proof.demands.items()}
        write_report(args.junit, junit.render(results, demands, proof.seconds))
    if args.markdown:
        write_report(args.markdown, markdown.render(proof))
    if args.html:
        write_report(args.html, html.render(proof))
    targets = [kernel.result.target for kernel in proof.kernels]
    tests = [
        save_tests(k.result, targets[:at].count(targets[at])) for at, k in enumerate(proof.kernels)
    ]
    print(proof_text.render(proof, spelled, tests, offers_accepting))
