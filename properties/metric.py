"""What a metric brings to the engine."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..model.case import PREDICTION, TRUTH, WEIGHTS, Case
from ..model.errors import CannotRun, refuse_unknown
from ..model.outcome import Demand
from ..model.recipe import Step
from ..oracles.oracle import OracleSpec
from .checks import Check, Checklist, Generator
from .definition import Definition, taken
from .domain import Domain
from .formulas import Formulas
from .laws import combined, keywords, reused, search, sizes
from .laws.every_metric import within
from .option import Option
from .shape import Shape
from .wrong import Symptoms, WrongFormulas


@dataclass(frozen=True)
class Metric:
    name: str
    domain: Domain
    oracle: OracleSpec
    arguments: tuple[str, ...]  # the reference's names for the positional columns
    options: Sequence[Option] = ()
    laws: Sequence[Iterable[Check]] = ()  # beside the domain's
    without: Sequence[str] = ()  # checks that do not hold for it
    bounds: tuple[float, float] | None = None
    wrong: WrongFormulas = field(default_factory=dict)
    positional: tuple[str, ...] = (TRUTH, PREDICTION)
    columns: tuple[str, ...] = (WEIGHTS,)  # that are passed by keyword
    fixed: Mapping[str, Any] = field(default_factory=dict)  # options that its name implies
    assumed: Mapping[str, Any] = field(default_factory=dict)  # options that have one judged value
    labels_option: str = ""  # lists the classes, which --classes then implies
    symptoms: Symptoms = field(default_factory=dict)
    multiclass: "Metric | None" = None  # takes its place for a function of three classes or more
    lacking: tuple[str, ...] = ()  # options that the installed reference does not have
    notes: Sequence[str] = ()  # for every report
    definition: Definition | None = None  # if `define_metric` has made it
    # If that definition has a magnitude:
    formulas: Formulas | None = None
    shapes: Sequence[Shape] = ()  # in which a function may take the columns
    prepare: Callable[..., Any] | None = None  # makes a generated input valid
    _own: Checklist = field(default_factory=Checklist)

    def __post_init__(self) -> None:
        # A generator would be used up by the first copy of the metric, and the next lose checks.
        object.__setattr__(self, "laws", [tuple(checks) for checks in self.laws])

    def law(
        self, group: str, demand: Demand, strict: bool = False
    ) -> Callable[[Generator], Generator]:
        """Decorates a check that is particular to this metric."""
        return self._own.add(group, demand, strict)

    @cached_property
    def checks(self) -> Checklist:
        bounds = [within(*self.bounds)] if self.bounds else []
        checks = Checklist(self.domain.checks, bounds, *self.laws, self._own)
        for option in self.options:
            if option.name not in self.fixed:
                checks.extend([c for c in keywords.checks(option) if c.id not in checks])
        if not (self.domain.own or self.domain.is_named):
            checks.extend([*reused.of_columns, *reused.of_tables])
            checks.extend(reused.of_weights if WEIGHTS in self.columns else ())
            checks.extend(reused.of_indicators if "interface.multilabel" in checks else ())
            judged = [o for o in self.options if o.name not in self.fixed and not o.not_judged]
            checks.extend(reused.of_options if judged else ())
        if not self.domain.own:
            checks.extend(sizes.checks(self.domain))
            checks.extend(combined.checks(self.domain, self.options, WEIGHTS in self.columns))
            checks.extend([search.check(self.domain, self.options)])
        return checks.without(*self.without)

    @property
    def names(self) -> dict[str, str]:
        return dict(zip(self.positional, self.arguments, strict=True))

    @property
    def keywords(self) -> list[str]:
        """All that a function may take."""
        options = (option.name for option in self.options if option.name not in self.fixed)
        return [*self.columns, *options]

    @property
    def conventions(self) -> Mapping[str, Mapping[Any, str]]:
        return self.definition.conventions if self.definition else {}

    def shape(self, name: str) -> Shape | None:
        """Without a name, the first."""
        if name and not self.shapes:
            raise CannotRun(f"{self.name} has no shapes here, so --shape does not apply.")
        refuse_unknown(filter(None, [name]), [each.name for each in self.shapes], "shape")
        return next((each for each in self.shapes if name in ("", each.name)), None)

    def option(self, name: str) -> Option:
        return next(option for option in self.options if option.name == name)


def step_of(function: Callable[..., Any], metric: Metric, case: Case) -> Step:
    """A function of the columns, with those of this input's options that it names."""
    options = {each.name: case.options.get(each.name, each.default) for each in metric.options}
    return Step(function, {name: options[name] for name in taken(function, [*options])})
