"""A file that `vendor` wrote needs no accept entries, for as long as its code is ours."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from .._switch.vendored import has_our_code
from ..mutation.fates import ACCEPTED, SURVIVED
from ..mutation.results import Fate, Proof
from .limits import COPIED


def with_copies_accepted(proof: Proof, project: Path) -> Proof:
    is_copy = cache(lambda file: has_our_code(project / file))

    def settled(fate: Fate) -> Fate:
        if fate.status == SURVIVED and fate.change and is_copy(fate.change.file):
            return replace(fate, status=ACCEPTED, reason=COPIED)
        return fate

    kernels = [replace(each, fates=list(map(settled, each.fates))) for each in proof.kernels]
    return replace(proof, kernels=kernels, fates=list(map(settled, proof.fates)))
