"""How to make an input that is too large to print, or to keep in memory."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Arrays = Mapping[str, Array]
OUTLINE_ROWS = 8
LEAST_KEPT, BYTES_KEPT = 6, 40_000_000  # of large inputs, which then last until they are judged


class Step(NamedTuple):
    """The first step makes the columns from its settings. A later one is also handed them.

    A function needs only numpy, since regression tests hold its source, and changes no array.
    """

    function: Callable[..., Arrays]
    settings: Mapping[str, Any]
    label: str = ""  # what it gives the input, in a report's words
    grows: str = ""  # of a first step: the setting, other than the rows, that has been made large

    def on(self, arrays: Arrays) -> Arrays:
        return self.function(arrays, **self.settings)


@dataclass(frozen=True)
class Recipe:
    steps: tuple[Step, ...]

    def __hash__(self) -> int:
        return hash(self.name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Recipe) and self.name == other.name

    @cached_property
    def name(self) -> str:
        return repr([(step.function.__name__, step.settings) for step in self.steps])

    @property
    def rows(self) -> int:
        return int(self.steps[0].settings["rows"])

    @property
    def features(self) -> list[str]:
        sizes = [f"{size:,} {name}" for name, size in self.grown.items()]
        return [*sizes, *(step.label for step in self.steps if step.label)]

    @property
    def grown(self) -> dict[str, int]:
        name = self.steps[0].grows
        sizes = [step.settings[name] for step in self.steps if name in step.settings]
        return {name: sizes[0]} if sizes else {}

    @cached_property
    def outline(self) -> Arrays:
        """A few rows of the same columns and dtypes."""
        return self.starting_with(rows=OUTLINE_ROWS).made()

    def starting_with(self, **settings: Any) -> "Recipe":
        """Each setting goes to the first step, unless only later ones have it."""
        first, *rest = self.steps
        for name in settings.keys() - first.settings.keys():
            if having := [at for at, step in enumerate(rest) if name in step.settings]:
                value = settings.pop(name)
                for at in having:
                    rest[at] = rest[at]._replace(settings={**rest[at].settings, name: value})
        return Recipe((first._replace(settings={**first.settings, **settings}), *rest))

    def growing(self, setting: str) -> "Recipe":
        return Recipe((self.steps[0]._replace(grows=setting), *self.steps[1:]))

    def made(self) -> Arrays:
        with np.errstate(all="ignore"):  # a step may overflow, which is no news for the user
            arrays = _start(Recipe(self.steps[:1]))
            for step in self.steps[1:]:
                arrays = step.on(arrays)
        return arrays


class MadeOnDemand(Arrays):
    """A recipe's columns. Only the last few that were used stay in memory."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe

    def __getitem__(self, name: str) -> Array:
        return _recently_made(self.recipe)[name]

    def __contains__(self, name: object) -> bool:
        return name in self.recipe.outline

    def __iter__(self) -> Iterator[str]:
        return iter(self.recipe.outline)

    def __len__(self) -> int:
        return len(self.recipe.outline)


@lru_cache(maxsize=8)
def _start(recipe: Recipe) -> Arrays:
    [first] = recipe.steps
    return first.function(**first.settings)


_recent: dict[Recipe, Arrays] = {}  # the last used comes last


def _recently_made(recipe: Recipe) -> Arrays:
    is_new = recipe not in _recent
    arrays = _recent[recipe] = recipe.made() if is_new else _recent.pop(recipe)
    while is_new and len(_recent) > LEAST_KEPT and _bytes_kept() > BYTES_KEPT:
        del _recent[next(iter(_recent))]
    return arrays


def _bytes_kept() -> int:
    return sum(values.nbytes for arrays in _recent.values() for values in arrays.values())
