"""A formula of a definition, as a function that a user could have written."""

import inspect

import numpy as np

import metricgate
from metricgate.model.case import Case
from metricgate.properties import definitions, derived
from metricgate.properties.column import SEQUENCES

# The shape whose arguments are the columns themselves, where that is not the first.
SHAPES = dict.fromkeys(definitions.members("retrieval"), "grades")
SHAPES |= dict.fromkeys(("dice_score", "mean_iou", "psnr"), "pixels")
SHAPES |= {"perplexity": "masked_token_probs"}


def as_function(name, formula=None, **conventions):
    found = definitions.load(name)
    formulas, formula = derived.metric_of(found, conventions).formulas, formula or found.formula

    def function(*columns, **options):
        if not hasattr(columns[0], "shape") and not isinstance(columns[0], list):
            raise TypeError("It takes whole columns.")
        arrays = {
            column.name: np.fromiter(values, object) if column.kind in SEQUENCES else values
            for column, values in zip(found.columns, columns, strict=True)
        }
        try:
            return formulas.result(formula, Case(arrays, options))
        except metricgate.CannotRun as error:
            raise TypeError(str(error)) from None

    def of_tokens(probs, mask):
        return function(np.where(mask, 1, -100), probs, ignore_index=-100)

    parameters = [
        inspect.Parameter(c.name, inspect.Parameter.POSITIONAL_OR_KEYWORD) for c in found.columns
    ]
    parameters += [
        inspect.Parameter(o, inspect.Parameter.KEYWORD_ONLY, default=found.default(o))
        for o in found.options
    ]
    function.__signature__ = inspect.Signature(parameters)
    return of_tokens if name == "perplexity" else function


def checked(name, function, **options):
    options = {"isolate": False, "budget": "quick", "shape": SHAPES.get(name, "")} | options
    return metricgate.check(function, name, **options)
