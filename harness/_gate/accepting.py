"""Write the surviving mutants to the accept file, each with an empty reason."""

import tomllib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from ..engine.code.ownership import real_path
from ..engine.files import write_atomically
from ..model.errors import CannotRun
from ..mutation.catalogue import Change, entry_of
from ..mutation.fates import SURVIVED
from ..mutation.results import Proof
from .config import KernelTable

HEAD = "# Mutants that no check kills, each with the reason why that does no harm.\n"


def write_survivors(proof: Proof, kernels: Sequence[KernelTable]) -> dict[Path, list[Change]]:
    """What was added to each file. Nothing that is there is changed."""
    listed = [entry for kernel in kernels for entry in kernel.accepted]
    added = defaultdict[Path, list[Change]](list)
    for fate, change in proof.having(SURVIVED):
        if not any(entry.covers(change) for entry in listed):
            owner = next(each for each in proof.kernels if fate in each.fates)
            added[kernels[owner.number].accept_file].append(change)
    for path, changes in added.items():
        text = path.read_text("utf-8-sig") if path.exists() else HEAD
        text += "".join(dict.fromkeys(f"\n{entry_of(each, 'accept')}\n" for each in changes))
        try:
            tomllib.loads(text)
        except ValueError as error:
            raise CannotRun(f"Cannot add [[accept]] tables to {path.name}: {error}") from None
        write_atomically(real_path(path), text)
    return added
