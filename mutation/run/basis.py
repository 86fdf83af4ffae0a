"""What the fates of a kernel's mutants depend on, under names that a report can show."""

from pathlib import Path

from ...engine.code.digests import digest, environment_digest, file_digest
from ...engine.code.ownership import shown
from ..footprint.reach import Reach
from .fate_cache import Basis
from .kernel_process import Checked


def code_basis(reach: Reach, project: Path) -> Basis:
    """Its code, and the files, folders and environment variables that it reads."""
    used = reach.used
    files = (file for file in sorted(used.files) if file.resolve() not in reach.sources)
    folders = {each: sorted(f.name for f in each.glob("*.*")) for each in sorted(used.listed)}
    return {
        **{shown(file, project): str(file_digest(file)) for file in files},
        **{f"the folder {shown(each, project)}": digest(names) for each, names in folders.items()},
        **{f"the variable {name}": environment_digest([name]) for name in sorted(used.environment)},
        **reach.code,
    }


def behaviour_basis(checked: Checked, name: str) -> Basis:
    missing = sorted(checked.reach.used.missing)
    return {
        f"the inputs of {name}": digest(sorted(each.name for each in checked.inputs)),
        f"the modules that {name} lacks": digest([missing, bool(checked.lack)]),
        f"what {name} loads or answers": digest(checked.seen),
    }
