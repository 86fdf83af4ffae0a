"""The axes that any columns have: options, delivery and weights."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from ...model.case import WEIGHTS, Case
from ...model.recipe import Step
from .. import forms
from ..axes import PLAIN, Axis, Feature, feature
from ..check_ids import OF_A_DEFAULT
from ..domain import Domain
from ..option import Option
from ..scope import Scope
from . import steps

CONTAINERS = "interface.containers"  # where one check tries all the forms
FORMS = {
    forms.as_typed_list: ("interface.lists", "interface.lists_of_rows"),
    forms.as_series_with_own_index: ("interface.series", "interface.data_frames"),
    forms.as_strided_view: ("interface.strided_views", ""),
    forms.as_reversed_view: ("interface.strided_views", ""),
    forms.as_read_only: ("interface.read_only", ""),
}
KINDS_OF_WEIGHTS = {
    "fractional": "weighted_value",
    "whole": "integers_repeat_rows",
    "equal": "weighted_value",
    "mostly equal": "weighted_value",
    "partly zero": "zero_removes",
    "long zero": "zero_removes",
    "wide": "wide_range",
    "tiny": "scale*",
}
WEIGHT_TYPES = ("float32", "float16", "int64", "int32", "uint8", "bool")
SIZED_VALUES = 3


def of_options(scope: Scope, options: Sequence[Option]) -> Iterator[Axis]:
    setting = scope.setting
    for option in options:
        owners = [] if option.everywhere else [f"{option.group}.{option.name}"]
        features = [
            Feature(option.prepares(value), owners, options={option.name: value})
            for value in ([] if option.not_judged else setting.choices(option))
        ]
        prepared = option.prepares(option.default)
        if (features or prepared) and setting.can_leave_out(option):
            owners = [OF_A_DEFAULT + option.name] if option.everywhere and features else []
            default = {option.name: option.default}
            features.insert(0, Feature(prepared, owners, options=default, is_left_out=True))
        if features:
            yield Axis(features)


def of_sized_options(scope: Scope, options: Sequence[Option]) -> Iterator[list[Feature]]:
    """They take the place of the option's own value."""

    def value(option: Option, place: int, case: Case) -> dict[str, Any]:
        assert option.sized
        values = option.sized(case, scope.numbers)
        is_fixed = place < min(len(values), SIZED_VALUES - 1)
        return {option.name: values[place] if is_fixed else scope.pick(values[place:] or values)}

    for option in scope.setting.sized_among(options):
        owners = [f"{option.group}.{option.name}"]
        sized = [Feature((), owners, sized=partial(value, option, n)) for n in range(SIZED_VALUES)]
        yield [PLAIN, *sized]


def delivery(domain: Domain, is_further: bool = False) -> Axis:
    """A function may refuse a further form in a container that it takes vectors in."""
    features = [
        Feature(
            owners=[owner, CONTAINERS, *[of_tables] * (is_further and bool(of_tables))], form=form
        )
        for form, (owner, of_tables) in FORMS.items()
        if not domain.is_plain
    ]
    if any(column.axis for column in domain.columns) and not domain.is_plain:
        features.append(
            Feature((), ["interface.memory_order"], form=forms.with_either_memory_order)
        )
    edit = Step(steps.edited, {"column": domain.columns[-1].name, "seed": 0})
    for step in (Step(steps.rotated, {}), edit):
        features.append(Feature(owners=["interface.repeated_calls"], earlier=[step]))
    return Axis([PLAIN, *features], "interface")


def of_weights(domain: Domain) -> list[Axis]:
    kinds = [weights(kind, domain) for kind in KINDS_OF_WEIGHTS]
    return [Axis(kinds, "weights"), Axis([PLAIN, *weight_types()], "weights")]


def weights(kind: str, domain: Domain) -> Feature:
    owner, labels = f"weights.{KINDS_OF_WEIGHTS[kind]}", domain.labels[:1]
    return feature(f"{kind} weights", steps.weighted, owner, kind=kind, seed=0, labels=labels)


def weight_types() -> list[Feature]:
    return [
        feature(
            f"{dtype} weights",
            steps.as_type,
            "weights.weight_types",
            column=WEIGHTS,
            dtype=dtype,
            blunt=dtype == "float16",
        )
        for dtype in WEIGHT_TYPES
    ]
