"""Check one function against scikit-learn and exact arithmetic."""

import argparse
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from .._outputs import refuse_bad_outputs, remove_reports
from ..engine.files import write_report
from .candidate_arguments import add_candidate_arguments, candidate_from

if TYPE_CHECKING:
    from .._candidate import Candidate
    from ..engine.process.runner import Runner


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_candidate_arguments(parser)
    add = parser.add_argument_group("reports").add_argument
    add("--json", type=Path, metavar="FILE")
    add("--junit", type=Path, metavar="FILE")


def run(args: argparse.Namespace) -> int:
    candidate, outputs = candidate_from(args), {"--json": args.json, "--junit": args.junit}
    refuse_bad_outputs(outputs, [*candidate.files, *candidate.data_files])
    remove_reports(outputs)
    with closing(candidate.isolated()) as runner:  # it starts up while we import the checks
        return _checked(args, candidate, runner)


def _checked(args: argparse.Namespace, candidate: "Candidate", runner: "Runner") -> int:
    from .._reports import brief, json_report, junit
    from .._reports.live import Live
    from .._reports.next_step import advised, as_command, whole_table
    from .._reports.printable import printable
    from .._reports.saved_tests import save_tests
    from .._running import started

    with Live() as live, started(candidate, runner, is_a_check=True) as checks:
        result = checks.result(live)
    if args.json:
        write_report(args.json, json_report.dumped(json_report.of_check(result, args.words)))
    if args.junit:
        write_report(args.junit, junit.render([result]))
    table = [f"  {printable(line)}" for line in whole_table(result, args.metric)]
    last = ["For the gate, in pyproject.toml:", *table] * bool(advised(result) and not args.data)
    print(brief.render(result, as_command(args.words), save_tests(result), last))
    return 0 if result.passed else 1
