"""Check and mutate the kernels in pyproject.toml, and certify them if all is green."""

import argparse
from pathlib import Path

from .._gate import certificate
from .._gate.config import Kernel, read_kernels
from .._outputs import refuse_bad_outputs, remove_reports
from .._reports.printable import printable
from ..engine.files import write_report
from ..model.errors import CannotRun
from .proof_arguments import add_report_arguments, outputs_from, report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--check", action="store_true", help="only say whether the certificate covers the code")
    add("--same-versions", action="store_true", help="with --check, fail if a library has changed")
    add_report_arguments(parser)


def run(args: argparse.Namespace) -> int:
    project, outputs = Path.cwd().resolve(), outputs_from(args)
    if args.check and any(outputs.values()):
        raise CannotRun("--check runs nothing, so it writes no report.")
    if args.same_versions and not args.check:
        raise CannotRun("--same-versions needs --check.")
    kernels = read_kernels(project)
    if args.check:
        return _check(project, kernels, args.same_versions)

    from .._gate.gating import gate
    from .._progress import progress_shown
    from .._reports import json_report, junit

    for number, kernel in enumerate(kernels, 1):
        outputs |= {f"{key} of kernel {number}": path for key, path in kernel.reports.items()}
    hashed = [certificate.fingerprint(k)[kind] for k in kernels for kind in certificate.HASHED]
    inputs = [name for files in hashed for name in files]
    refuse_bad_outputs(outputs, map(Path, [*inputs, "pyproject.toml", certificate.NAME]))
    remove_reports(outputs)
    with progress_shown(in_a_pipe=True) as progress:
        proof = gate(kernels, project, progress)
    for kernel, each in zip(kernels, proof.kernels, strict=True):
        if path := kernel.reports.get("json"):
            write_report(path, json_report.dumped(json_report.of_check(each.result)))
        if path := kernel.reports.get("junit"):
            write_report(path, junit.render([each.result]))
    report(proof, args)
    if proof.passed:
        print(f"Wrote {certificate.NAME}. Commit it.")
    return 0 if proof.passed else 1


def _check(project: Path, kernels: list[Kernel], same_versions: bool) -> int:
    certified = certificate.read(project)
    if isinstance(certified, str):
        problems, drift = [certified], []
    else:
        problems = certificate.changes(certified["kernels"], kernels)
        drift = [
            f"{name} was {certified['versions'].get(name)} and is {version}."
            for name, version in certificate.versions().items()
            if certified["versions"].get(name) != version
        ]
    for line in [*problems, *drift]:
        print(printable(line))
    if problems or (drift and same_versions):
        print("NOT COVERED. Run `metricgate gate`.")
        return 1
    print(f"COVERED. {certificate.NAME} holds for the present code.")
    return 0
