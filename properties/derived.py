"""Turn a definition that has a magnitude into a metric, under one value of each convention."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from inspect import getdoc
from itertools import product
from typing import Any

from ..model.case import Case
from ..model.cause import Cause, by_design, option_hint
from ..model.errors import NotApplicable
from ..model.outcome import Demand
from ..model.recipe import Step
from . import wrong
from .axes import PLAIN, Axis, Feature
from .check_ids import OF_A_DEFAULT, REPLICATION, ROW_ORDER
from .checks import Cases, Check
from .column import AMOUNT, POSITIVE, SCORE
from .definition import Definition, Function, several, taken
from .domain import Domain
from .domains import named
from .formulas import Formulas
from .generator import steps
from .laws.bands import LARGE, MIDDLE
from .laws.combining import with_features
from .metric import Metric
from .option import Option
from .own_laws import declared_laws, own_laws
from .scope import Scope
from .shape import Shape

# No library sets a contract here. So a function meets one container, and need refuse nothing.
OF_A_DROP_IN = (
    *("errors", "warnings", "interface.lists", "interface.series", "interface.strided_views"),
    *("interface.read_only", "interface.returns_a_number"),
)
CUTS = (0.3, 0.5, 0.8)  # of an unpaired column, or of the others


def metric_of(found: Definition, chosen: Mapping[str, Any] | None = None) -> Metric:
    formulas = Formulas(found, found.default_conventions | dict(chosen or {}))
    columns = [column.name for column in found.columns]
    usual = Shape("columns", "", {name: found.names.get(name, "") for name in columns})
    return Metric(
        found.name,
        _domain(found),
        formulas.spec,
        tuple(columns),
        [
            Option(name, found.default(name), v, everywhere=True)
            for name, v in found.options.items()
        ],
        laws=[own_laws(found)],
        # Each option is always passed.
        without=["errors", *(OF_A_DEFAULT + name for name in found.options)],
        wrong=dict(_wrong_formulas(formulas)),
        positional=tuple(columns),
        columns=(),
        symptoms=wrong.wrapping(*(c.name for c in found.columns if c.kind in (AMOUNT, POSITIVE))),
        definition=found,
        formulas=formulas,
        shapes=found.shapes or [usual],
        prepare=found.prepare,
    )


def words_of(found: Definition, convention: str, value: Any) -> str:
    """A number that is not listed is worded as the first is."""
    values = found.conventions[convention]
    return values.get(value, next(iter(values.values()))).format(value)


def _wrong_formulas(formulas: Formulas) -> Iterator[tuple[Cause | str, Sequence[wrong.Formula]]]:
    def answer(formula: Function, other: Mapping[str, Any], right: object, case: Case) -> Any:
        return formulas.result(formula, case, **other)

    found = formulas.definition
    for cause, spellings in found.wrong.items():
        yield cause, [partial(answer, each, {}) for each in several(spellings)]
    for name, values in found.conventions.items():
        for value in (value for value in values if value != formulas.conventions[name]):
            other = by_design(f"it has {words_of(found, name, value)}.", option_hint(name, value))
            yield other, [partial(answer, found.formula, {name: value})]


def _domain(found: Definition) -> Domain:
    domain = named.domain_of(found.columns, is_plain=True)
    untrue = {ROW_ORDER, REPLICATION} - declared_laws(found)
    dropped = [p for p in (*OF_A_DROP_IN, *untrue) if any(c.matches(p) for c in domain.checks)]
    checks, axes = domain.checks.without(*dropped), []
    for group, changes in found.inputs.items():
        features = [_feature(group, change) for change in changes]
        checks.extend(map(_check, changes, features))
        axes.append(Axis([PLAIN, *features], "interface" if group == "interface" else "extremes"))
    free = [
        c.name for c in found.columns if c.kind in (AMOUNT, POSITIVE, SCORE) and c.can_be_scaled
    ]
    if free:
        law = "Whole numbers, as int64, give the right result."
        cases = partial(_whole_numbers, free)
        checks.extend([Check("interface.whole_numbers", law, cases, Demand.RIGHT_VALUE)])
    if found.unpaired:
        law = f"{' and '.join(found.unpaired)} may be shorter or longer than the rest."
        cases = partial(_unequal_lengths, found.unpaired)
        checks.extend([Check("values.unequal_lengths", law, cases, Demand.RIGHT_VALUE)])
    most = dict(found.most)
    return replace(
        domain,
        checks=checks,
        more_axes=lambda scope: axes,
        most_rows=most.pop("rows", domain.most_rows),
        most=most,
        in_pairs_to=min(domain.in_pairs_to, max(MIDDLE)),
    )


def _feature(group: str, change: Function) -> Feature:
    name = change.__name__
    step = Step(change, dict.fromkeys(taken(change, ["seed"]), 0), name.replace("_", " "))
    return Feature([step], [f"{group}.{name}"])


def _check(change: Function, feature: Feature) -> Check:
    def cases(scope: Scope) -> Cases:
        if is_open and scope.fails("values"):
            raise NotApplicable("a fault on ordinary input would pass for a convention here")
        ordinary = [*scope.ordinary(60), scope.sample(300)]
        return (with_features(scope, case, (feature,)) for case in ordinary)

    [check_id], law = feature.owners, " ".join((getdoc(change) or feature.label).split())
    is_open = check_id.startswith("degenerate.")
    return Check(check_id, law, cases, Demand.SAME_CONVENTION if is_open else Demand.RIGHT_VALUE)


def _whole_numbers(columns: Sequence[str], scope: Scope) -> Cases:
    for case, some in product([*scope.ordinary(16), scope.sample(300)], (columns, columns[:1])):
        yield case.then(
            *(Step(steps.as_type, {"column": c, "dtype": "int64", "factor": 4}) for c in some)
        )


def _unequal_lengths(unpaired: Sequence[str], scope: Scope) -> Cases:
    for turn, case in enumerate([*scope.ordinary(100), *map(scope.sample, (*MIDDLE, LARGE[0]))]):
        columns = [name for name in case.arrays if (name in unpaired) == bool(turn % 2)]
        cut = case.then(Step(steps.shortened, {"columns": columns, "share": scope.pick(CUTS)}))
        yield with_own_rows(cut, unpaired)


def with_own_rows(case: Case, unpaired: Sequence[str]) -> Case:
    """So that shrinking drops the rows of each of these alone."""
    return replace(case, axes={**case.axes, **{name: (f"row of {name}",) for name in unpaired}})
