"""The reports that `mutate` and `gate` share."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from ..engine.files import write_report

if TYPE_CHECKING:
    from ..mutation.results import Proof

FORMATS = ("json", "junit", "markdown", "html")


def add_report_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reports")
    for name in FORMATS:
        group.add_argument(f"--{name}", type=Path, metavar="FILE")


def outputs_from(args: argparse.Namespace) -> dict[str, Path | None]:
    return {f"--{name}": getattr(args, name) for name in FORMATS}


def report(proof: "Proof", args: argparse.Namespace, offers_accepting: bool = True) -> None:
    """The failed checks have been printed already."""
    from .._reports import html, json_report, junit, markdown, proof_json, proof_text, survivors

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
    unlisted = [
        (fate, change)
        for fate, change in proof_text.open_mutants(proof)
        if offers_accepting and not any(entry.covers(change) for entry in proof.reasonless)
    ]
    print(proof_text.render(proof, survivors.save_entries(unlisted) if proof.ran else ""))
