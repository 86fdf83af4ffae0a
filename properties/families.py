"""A package of metrics has a folder for each family, and in it a file named for each metric."""

import pkgutil
from functools import cache
from pathlib import Path


@cache
def members_in(package_folder: str, family: str) -> list[str]:
    modules = pkgutil.iter_modules([str(Path(package_folder, family))])
    return [module.name for module in modules if not module.name.startswith("_")]
