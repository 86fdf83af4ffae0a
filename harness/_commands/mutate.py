"""Break one function with mutmut, and list the mutants that no check notices."""

import argparse

from .._outputs import refuse_bad_outputs, remove_reports
from ..model.errors import CannotRun
from .candidate_arguments import add_candidate_arguments, candidate_from
from .proof_arguments import add_report_arguments, outputs_from, report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_candidate_arguments(parser)
    add_report_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from .._gate.jobs import of_candidate
    from .._reports.live_gate import LiveGate
    from .._reports.next_step import as_command
    from ..mutation.proof import prove

    candidate, outputs = candidate_from(args), outputs_from(args)
    refuse_bad_outputs(outputs, [*candidate.files, *candidate.data_files])
    remove_reports(outputs)
    with LiveGate(as_command(args.words), args.verbose, names_mistakes=False) as live:
        proof = prove([of_candidate(candidate)], live)
    if proof.mistakes:
        raise CannotRun(proof.mistakes[0].text)
    if proof.ran and not (proof.fates or proof.vendored):
        why = "; ".join(proof.kernels[0].reach.unreached) or "it found nothing to change"
        raise CannotRun(
            f"mutmut cannot reach the code, so there are no mutants and no verdict: {why}. "
            "`metricgate gate` can pass such a kernel with a waiver."
        )
    report(proof, args)
    return 0 if proof.passed else 1
