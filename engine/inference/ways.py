"""The settings under which a function might be called, before any is tried."""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import Any, NamedTuple

from ...model.cause import Hint, option_hint
from ...model.numbers import Numbers
from ...properties.metric import Metric
from ...properties.option import Option, same_value
from ..adapt.parameters import Parameters
from ..options import HANDS_OVER, Options
from .names import CLASSES, COUNT, is_called, is_numeric, values_named

USUAL_CLASSES, MOST_CLASSES = 3, 20
MOST_BINDINGS, MOST_NUMBERS = 16, 6
SURELY = 0.9  # for a use that both the name and the type suggest. It outweighs being right
A_GUESS = -0.05  # against a use of a parameter that its name does not suggest


class Way(NamedTuple):
    hints: tuple[Hint, ...] = ()
    evidence: float = 0.0  # from names

    def also(self, other: "Way") -> "Way":
        return Way(tuple(dict.fromkeys(self.hints + other.hints)), self.evidence + other.evidence)


class Source(NamedTuple):
    """The numbers that the function writes, and those of them that are a parameter's default."""

    numbers: Sequence[float]
    defaults: Sequence[object]

    def mirrors(self, value: float) -> bool:
        """A formula with two terms exchanged is right at 1 / x or 1 - x, where it says x."""
        others = (1 / value, 1 - value) if value and value not in self.numbers else ()
        return any(round(other, 12) in self.numbers for other in others if other > 0)


def bindings(parameters: Parameters, options: Options) -> list[Way]:
    """What to pass for the parameters that the reference does not have."""
    choices = [list(_uses(name, parameters, options)) for name in own(parameters, options)]
    found = []
    for chosen in islice(product(*choices), MOST_BINDINGS):
        way = Way()
        for each in chosen:
            way = way.also(each)
        handed = [h.value.partition(HANDS_OVER)[2] for h in way.hints if isinstance(h.value, str)]
        counts = {hint for hint in way.hints if hint.name == "classes"}
        if len(counts) <= 1 and len(set(filter(None, handed))) == sum(map(bool, handed)):
            found.append(way)
    return found


def own(parameters: Parameters, options: Options) -> list[str]:
    known = (*parameters.metric.keywords, *options.with_)
    return [name for name in parameters.named() if name not in known]


def free_keywords(parameters: Parameters, options: Options) -> list[str]:
    """Of the metric's, those that the function does not name."""
    taken = (*parameters.named(), *options.renamed, *options.ignores)
    return [keyword for keyword in parameters.metric.keywords if keyword not in taken]


def handing(parameter: str, keyword: str) -> Hint:
    return Hint("with", f"{parameter}={HANDS_OVER}{keyword}")


def _uses(name: str, parameters: Parameters, options: Options) -> Iterator[Way]:
    metric, parameter = parameters.metric, parameters.parameters[name]
    is_required, free = parameter.default is parameter.empty, free_keywords(parameters, options)
    named = [keyword for keyword in free if is_called(name, keyword)]
    yield from [Way()] * (not is_required)
    for keyword in named:
        # Otherwise a `top_k` that is off by one would pass as another, fixed, value.
        is_sure = keyword not in metric.columns and is_numeric(metric.option(keyword))
        yield Way((handing(name, keyword),), SURELY if is_sure else 0.1)
    is_a_count = COUNT.search(name.lower())
    is_a_list = CLASSES.search(name.lower()) and not is_a_count and not named
    is_unknown = is_required and not (named or is_a_count or is_a_list)
    for count in _counts(metric, options, parameter.default):
        classes = () if options.classes else (Hint("classes", str(count)),)
        values: list[object] = [count] * bool(is_a_count or is_unknown)
        if (is_a_list and is_required) or is_unknown:
            values += [list(range(count)), list(map(str, range(count)))]
        for value in values:
            passed = Hint("with", f"{name}={value}".replace(" ", ""))
            yield Way((*classes, *[passed] * (value != parameter.default)), A_GUESS * is_unknown)
    if is_unknown:
        main = (k for k in free if k in metric.columns or metric.option(k).everywhere)
        yield from (Way((handing(name, keyword),), A_GUESS) for keyword in main)


def _counts(metric: Metric, options: Options, default: object) -> list[int]:
    if options.classes or not metric.domain.classes:
        return [options.classes] if options.classes else []
    if type(default) is int and 2 <= default <= MOST_CLASSES:
        return [default]
    return [USUAL_CLASSES if metric.multiclass or USUAL_CLASSES in metric.domain.classes else 2]


def fixed_classes(metric: Metric, options: Options, numbers: Numbers) -> list[Way]:
    """For a function that has its number of classes in its source."""
    if options.classes or not metric.domain.classes or metric.labels_option in options.option:
        return []
    written = (int(n) for n in numbers.values if n % 1 == 0 and 3 <= n <= MOST_CLASSES)
    counts = [*dict.fromkeys([USUAL_CLASSES, 2, *written])][: MOST_NUMBERS - 1]
    is_free = bool(metric.multiclass) or len(metric.domain.classes) > 1
    return [Way((Hint("classes", str(count)),)) for count in counts if is_free]


def meanings(
    metric: Metric, options: Options, takes: frozenset[str], source: Source, names: Sequence[str]
) -> list[Way]:
    """A value for each option that the function does not take. The first of `names` counts most."""
    ways = [Way()]
    for option in metric.options:
        is_given = option.name in (*takes, *options.option, *options.ranges, *metric.fixed)
        if not is_given and (option.everywhere or option.is_a_variant):
            choices = list(_values(option, source, names))
            ways = [way.also(choice) for way in ways for choice in choices]
    if options.classes and metric.labels_option and metric.labels_option not in options.option:
        absent_left_out = Way((option_hint(metric.labels_option, None),))
        ways += [way.also(absent_left_out) for way in ways if metric.labels_option not in takes]
    return ways


def _values(option: Option, source: Source, names: Sequence[str]) -> Iterator[Way]:
    said = next(filter(None, (values_named(option, name) for name in names)), [])
    # The default of a main option may be one that the reference refuses.
    values: list[Any] = [*[option.default] * (not option.everywhere), *option.values, *said]
    values.sort(key=lambda value: not same_value(value, option.default))
    if is_numeric(option):
        is_whole = all(type(value) is not float for value in option.values)
        written = (n for n in source.numbers if n > 0 and (n % 1 == 0 or not is_whole))
        values += [int(n) if is_whole else n for n in islice(written, MOST_NUMBERS)]
    seen: list[Any] = []
    for value in values:
        if not any(same_value(value, other) for other in (*seen, *option.invalid)):
            seen.append(value)
            is_said = any(same_value(value, other) for other in said)
            # A number in a name, as in `mse_v2`, need not be an option's.
            evidence = (1 if is_said else -1) * bool(said) * (0.3 if is_numeric(option) else 0.5)
            hints = () if same_value(value, option.default) else (option_hint(option.name, value),)
            # Being near is no reason to leave the default, unless that takes only some input.
            is_unlikely = hints and not is_said and not option.prepares(option.default)
            if is_unlikely and type(value) in (int, float):
                evidence += 0.3 * (value in source.defaults) - SURELY * source.mirrors(value)
            yield Way(hints, evidence - 0.15 * bool(is_unlikely))
