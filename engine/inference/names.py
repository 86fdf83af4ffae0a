"""What the names of a function, of its parameters and of its result's parts say about it."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from ...properties import definitions, metrics
from ...properties.aliases import FILLERS, KEYWORDS, VALUES, spellings
from ...properties.metric import Metric
from ...properties.option import Option

TRUE = re.compile(r"true|truth|actual|gold|^obs|^ref|^(gt|t)s?(_|$)")
PREDICTED = re.compile(
    r"pred|scor|prob|hat$|logit|output|forecast|result|guess|model|flag|alert|margin|"
    r"decision|confidence|"
    r"^est|^fit|^hyp|^(mu|p|s|input)s?$"
)
MOSTLY_TRUE = re.compile(r"target|label|^rel|^is_")
COUNT = re.compile(r"^(n|num|number|nb|no)_?(of_)?(cl|label|cat)|(class|label)_?(count|num)")
CLASSES = re.compile(r"class|label|categor|names")
# How much a key says that its part is the metric.
EXACTLY, PARTLY, VAGUELY, ANOTHER = 1.5, 0.6, 0.3, -1.0


def words_in(name: str) -> list[str]:
    """`macroF1`, `macro_f1` and `macro avg.f1-score` all hold macro, f and 1."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)]


def says_swapped(parameters: Sequence[str]) -> int:
    """1 if the first is named as a prediction or the second as the truth, -1 for the reverse."""

    def role(name: str) -> int:
        is_predicted = PREDICTED.search(name) and not TRUE.search(name)
        return 1 if is_predicted else -bool(TRUE.search(name) or MOSTLY_TRUE.search(name))

    first, second, *_ = [*(name.lower() for name in parameters), "", ""]
    first = "truth" if first == "y" else first
    second = "truth" if second == "y" and first != "x" else second
    if first.startswith("expected") or second.startswith("expected"):  # by a test, or by a model
        return (role(first) > 0) - (role(second) > 0)
    return (role(first) > role(second)) - (role(first) < role(second))


def is_called(parameter: str, keyword: str) -> bool:
    return "".join(words_in(parameter)) in map(_joined, [keyword, *KEYWORDS.get(keyword, ())])


def values_named(option: Option, name: str) -> list[Any]:
    """The values of an option that a name states, as `macro_f1` and `top5` do."""
    runs = set(_runs(words_in(name)))
    values = [v for v in (*option.values, *option.more_values) if not isinstance(v, list | dict)]
    said = [v for v in values if runs & {*map(_joined, VALUES.get((option.name, v), [str(v)]))}]
    if not is_numeric(option):
        return said
    numbers = (int(word) for word in words_in(name) if word.isdecimal())
    return [*(value for value in said if value is None), *numbers]


def is_numeric(option: Option) -> bool:
    return any(type(value) in (int, float) for value in option.values)


def says_metric(metric: Metric, name: str) -> float:
    words = words_in(name)
    runs = list(_runs(words))
    ours = max((run for run in runs if run in _spellings(metric.name)), key=len, default="")
    every = [*metrics.names(), *definitions.names() * bool(metric.shapes)]
    others = (other for other in every if other != metric.name)
    theirs = max((run for o in others for run in runs if run in _spellings(o)), key=len, default="")
    if not ours:  # some words of its name may stand for it
        own = set(_runs(words_in(metric.name))) - FILLERS
        ours = max((run for run in runs if run in own and len(run) > 2), key=len, default="")
        if ours and len(ours) >= len(theirs):
            return PARTLY
    if len(theirs) > len(ours):
        return ANOTHER
    if not ours:
        return VAGUELY * bool(words and FILLERS.issuperset(words))
    main = (option for option in metric.options if option.everywhere or option.is_a_variant)
    stated = (str(value) for option in main for value in values_named(option, name))
    spelled = (text for (_, v), texts in VALUES.items() for text in texts if _joined(text) in runs)
    known = FILLERS.union(*map(words_in, [*stated, *spelled]))
    rest = [word for word in words if word not in known and word not in ours]
    is_an_item = any(step.isdecimal() for step in name.split("."))
    return PARTLY if rest or is_an_item else EXACTLY


def says_part(spelled: str, name: str) -> bool:
    """`spelled` holds the names of one part of a result, as `PARTS` has them."""
    return any(_joined(each) in _runs(words_in(name)) for each in spelled.split("|"))


@cache
def _spellings(metric: str) -> set[str]:
    return set(map(_joined, spellings(metric)))


def _joined(name: str) -> str:
    return "".join(words_in(name))


def _runs(words: Sequence[str]) -> Iterator[str]:
    ends = range(len(words) + 1)
    return ("".join(words[start:end]) for end in ends for start in range(end))
