"""The reports that `mutate` and `gate` share."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..mutation.results import Proof

FORMATS = ("json", "junit", "markdown", "html")


def add_report_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reports")
    for name in FORMATS:
        group.add_argument(f"--{name}", type=Path, metavar="FILE")


def outputs_from(args: argparse.Namespace) -> dict[str, Path | None]:
    return {f"--{name}": getattr(args, name) for name in FORMATS}


def report(proof: "Proof", args: argparse.Namespace) -> None:
    from .._reports import html, json_report, junit, markdown, proof_json, proof_text

    if args.json:
        args.json.write_text(json_report.dumped(proof_json.of_proof(proof)), "utf-8")
    if args.junit:
        results = [kernel.result for kernel in proof.kernels]
        args.junit.write_text(junit.render(results, proof.demands), "utf-8")
    if args.markdown:
        args.markdown.write_text(markdown.render(proof), "utf-8")
    if args.html:
        args.html.write_text(html.render(proof), "utf-8")
    print(proof_text.render(proof))
