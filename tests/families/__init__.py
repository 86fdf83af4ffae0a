"""Right and wrong implementations of each family's metrics. Each module defines `family`."""

import importlib
import pkgutil

from .entries import Right, Wrong

MODULES = [
    importlib.import_module(f"{__name__}.{module.name}")
    for module in pkgutil.iter_modules(__path__)
]
ENTRIES = [entry for module in MODULES for entry in getattr(module, "family", ())]
RIGHT = [entry for entry in ENTRIES if isinstance(entry, Right)]
WRONG = [entry for entry in ENTRIES if isinstance(entry, Wrong)]
