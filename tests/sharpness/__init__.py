"""Kernels with one natural mistake, which the default check must find. Each module has CASES."""

import importlib
import pkgutil

from families.entries import Wrong

MODULES = [
    importlib.import_module(f"{__name__}.{module.name}")
    for module in pkgutil.iter_modules(__path__)
]
WRONG = [
    Wrong(metric, function, options, check, "")
    for module in MODULES
    for function, metric, options, check in module.CASES
]
