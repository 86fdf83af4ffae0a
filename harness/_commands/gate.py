"""Check and mutate the kernels in pyproject.toml, and certify them if all is green."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from .._gate import certificate, coverage, fingerprints
from .._gate.config import Config, KernelTable, read_config, read_kernels
from .._outputs import refuse_bad_outputs, remove_reports
from .._reports.printable import printable
from ..engine.code.ownership import shown
from ..engine.files import write_report
from ..model.errors import CannotRun, refuse_unknown
from .proof_arguments import add_report_arguments, outputs_from, report

if TYPE_CHECKING:
    from ..mutation.results import Proof


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("targets", nargs="*", metavar="TARGET", help="gate only these, and keep the other results")
    add("--fresh", action="store_true", help="reuse nothing from earlier runs")
    add("--since", metavar="REF", help="mutate only the functions changed since this commit")
    add("--shard", metavar="K/N", help="mutate only one share in N. Neither certifies anything")
    add("--checks-only", action="store_true", help="mutate nothing, and certify nothing")
    add("-x", "--fail-fast", action="store_true", help="stop at the first failure")
    add("--write-accept", action="store_true", help="add the survivors to the accept file")
    add("--check", action="store_true", help="only say whether the certificate covers the code")
    add("--same-checks", action="store_true", help="with --check, fail if the checks have changed")
    add("--same-versions", action="store_true", help="and also if a library has")
    add("--verbose", action="store_true", help="show every failure whole")
    add_report_arguments(parser)


def run(args: argparse.Namespace) -> int:
    project = Path.cwd().resolve()
    if not args.check:
        if args.same_versions or args.same_checks:
            raise CannotRun(
                f"--same-{'versions' if args.same_versions else 'checks'} needs --check."
            )
        if args.checks_only and (args.write_accept or _is_partial(args)):
            raise CannotRun("--checks-only mutates nothing, so it takes no option of mutation.")
        config = read_config(project)
        return _prove(_failing_fast(config) if args.fail_fast else config, project, args)
    if any(outputs_from(args).values()):
        raise CannotRun("--check runs no gate, so it writes no report.")
    flags = args.targets, args.fresh, args.write_accept, args.checks_only, args.fail_fast
    if any(flags) or _is_partial(args):
        raise CannotRun("--check looks at the whole certificate, and takes no option of a run.")
    return _check(read_kernels(project), project, args)


def _failing_fast(config: Config) -> Config:
    """The tables stay as they were written, so a certificate is the same either way."""
    candidates = (
        replace(k.candidate, options=replace(k.candidate.options, fail_fast=True))
        for k in config.kernels
    )
    return config._replace(
        kernels=[replace(kernel, candidate=next(candidates)) for kernel in config.kernels]
    )


def _is_partial(args: argparse.Namespace) -> bool:
    return args.since is not None or args.shard is not None


def _prove(config: Config, project: Path, args: argparse.Namespace) -> int:
    asked = _asked(config, args.targets)
    for name, text in config.mistakes:
        _complain(f"{name}: {text}")
    outputs = outputs_from(args)
    for number, kernel in enumerate(asked, 1):
        outputs |= {f"{key} of kernel {number}": path for key, path in kernel.reports.items()}
    hashed = map(fingerprints.fingerprint, config.kernels)
    inputs = [name for each in hashed for kind in fingerprints.HASHED for name in each[kind]]
    refuse_bad_outputs(outputs, map(Path, [*inputs, "pyproject.toml", certificate.NAME]))
    remove_reports(outputs)
    if not asked:
        return 2

    from .._gate.accepting import write_survivors
    from .._gate.gating import gate
    from .._reports import json_report, junit
    from .._reports.live_gate import LiveGate
    from .._reports.next_step import as_table
    from ..mutation.share import Share

    share = Share(project, args.since, args.shard) if _is_partial(args) else None
    is_reported = bool(args.json or args.markdown or args.html)
    with LiveGate(as_table, args.verbose, names_mistakes=True) as live:
        proof, unproved = gate(
            config, asked, args.fresh, is_reported, live, share, args.checks_only
        )
    for each in proof.kernels:
        if path := config.kernels[each.number].reports.get("json"):
            write_report(path, json_report.dumped(json_report.of_check(each.result)))
        if path := config.kernels[each.number].reports.get("junit"):
            write_report(path, junit.render([each.result]))
    if proof.kernels:
        report(_in_full(proof) if args.verbose else proof, args, not args.write_accept)
    for path, changes in (
        write_survivors(proof, config.kernels).items() if args.write_accept else ()
    ):
        where = printable(shown(path, project))
        print(f"Added {len(changes)} to {where}. Give each a reason, or delete it and kill it.")
    if proof.passed and unproved:
        lines = ["There is no certificate yet, and `metricgate gate` tests the rest:", *unproved]
        print("\n  ".join(map(printable, lines)))
    elif proof.passed and not (share or args.checks_only):
        print(f"Wrote {certificate.NAME}. Commit it.")
    is_green = proof.passed and bool(args.targets or not unproved)
    return 2 if proof.mistakes else 0 if is_green else 1


def _in_full(proof: "Proof") -> "Proof":
    results = (
        replace(k.result, options=replace(k.result.options, verbose=True)) for k in proof.kernels
    )
    return replace(proof, kernels=[replace(k, result=next(results)) for k in proof.kernels])


def _asked(config: Config, targets: Sequence[str]) -> list[KernelTable]:
    """By the target as pyproject.toml has it, or by the function's name."""
    known = [k.candidate.target.text for k in config.kernels] + [
        each.name for each in config.mistakes
    ]
    names = [name.rpartition(":")[2] for name in known]
    refuse_unknown((each for each in targets if each not in names), known, "kernel")
    return [
        kernel
        for kernel in config.kernels
        if not targets
        or {kernel.candidate.target.text, kernel.candidate.target.attribute} & set(targets)
    ]


def _complain(mistake: object) -> None:
    print("metricgate:", "\n  ".join(map(printable, str(mistake).split("\n"))), file=sys.stderr)


def _check(kernels: list[KernelTable], project: Path, args: argparse.Namespace) -> int:
    entries = certificate.read(project / certificate.NAME)
    if isinstance(entries, str):
        kept = certificate.read(project / certificate.KEPT)
        standings = [] if isinstance(kept, str) else coverage.standings(kept, kernels)
        return _not_covered([entries, *(why for each in standings for why in each.problems)])
    standings = coverage.standings(entries, kernels)
    problems = [why for each in standings for why in each.problems]
    problems += coverage.no_longer_listed(entries, standings)
    versions, checks = coverage.version_changes(entries), coverage.check_changes(entries)
    is_refused = (args.same_versions and (versions or checks)) or (args.same_checks and checks)
    if problems or is_refused:
        return _not_covered([*problems, *versions, *checks])
    from .._gate.behaviour import as_they_run

    standings = as_they_run(standings)
    if problems := [why for each in standings for why in each.problems]:
        return _not_covered([*problems, *versions, *checks])
    limits = [f"{s.kernel.candidate.target.text}: {limit}" for s in standings for limit in s.limits]
    for line in dict.fromkeys([*versions, *checks, *limits]):
        print(printable(line))
    within = ", with the limits above" if limits else ""
    print(f"COVERED. {certificate.NAME} holds for the present code{within}.")
    return 0


def _not_covered(reasons: Sequence[str]) -> int:
    for line in dict.fromkeys(reasons):
        print(printable(line))
    print("NOT COVERED. Run `metricgate gate`.")
    return 1
