"""One input to a metric."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Form = Callable[[Array], Any]


class Recipe(NamedTuple):
    """How to make an input too large to print. `function` needs only numpy."""

    function: Callable[..., tuple[Array, ...]]  # returns truth, predictions and perhaps weights
    settings: Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Case:
    y_true: Array
    y_pred: Array
    keywords: Mapping[str, Any] = field(default_factory=dict)
    ensemble: bool = False  # y_pred is (N, S), and stands for its N * S flattened rows
    form: Form | None = None  # turns each array into what the function is handed
    before: "Case | None" = None  # a call made just before, in the same buffers if they fit
    recipe: Recipe | None = None
    read_at: tuple[float, ...] = ()  # for a fitted map, in place of the usual scores
    says: str = ""  # for invalid input, a pattern that a strict kernel's message matches

    @classmethod
    def of(cls, y_true: ArrayLike, y_pred: ArrayLike, **keywords: Any) -> "Case":
        arrays = {name: np.array(rows) for name, rows in keywords.items() if type(rows) is list}
        return cls(np.asarray(y_true), np.asarray(y_pred), keywords | arrays)

    @classmethod
    def made_by(cls, function: Callable[..., tuple[Array, ...]], **settings: Any) -> "Case":
        y_true, y_pred, *weights = function(**settings)
        keywords = {"sample_weight": weights[0]} if weights else {}
        return cls(y_true, y_pred, keywords, recipe=Recipe(function, settings))

    @property
    def size(self) -> int:
        return self.y_pred.size

    @property
    def weights(self) -> Array:
        weights = self.keywords.get("sample_weight", np.ones(len(self.y_true)))
        return np.asarray(weights, dtype=np.float64)

    @property
    def arrays(self) -> dict[str, Array]:
        rows = {name: rows for name, rows in self.keywords.items() if isinstance(rows, np.ndarray)}
        return {"y_true": self.y_true, "y_pred": self.y_pred} | rows

    @property
    def settings(self) -> dict[str, Any]:
        """The keywords that do not hold one value a row."""
        return {name: value for name, value in self.keywords.items() if name not in self.arrays}

    @cached_property
    def digest(self) -> bytes:
        """Names the values alone, whatever form they are handed over in."""
        digest = hashlib.sha1(repr((self.settings, self.ensemble, self.read_at)).encode())
        for name, rows in self.arrays.items():
            digest.update(f"{name}{rows.dtype.str}{rows.shape}".encode())
            digest.update(repr(rows.tolist()).encode() if rows.dtype == object else rows.tobytes())
        return digest.digest()

    @cached_property
    def key(self) -> tuple[object, ...]:
        return self.digest, self.form, self.before and self.before.key

    def but(self, **changes: Any) -> "Case":
        """A copy with other arrays or keywords. A keyword set to `...` is dropped."""
        changed = Case.of(
            **{"y_true": self.y_true, "y_pred": self.y_pred, **self.keywords} | changes
        )
        same_rows = changes.keys().isdisjoint(self.arrays | changed.arrays)
        return replace(
            self,
            y_true=changed.y_true,
            y_pred=changed.y_pred,
            keywords={name: value for name, value in changed.keywords.items() if value is not ...},
            recipe=self.recipe if same_rows else None,
        )

    def each_array(self, change: Callable[[Array], Array]) -> "Case":
        return self.but(**{name: change(rows) for name, rows in self.arrays.items()})

    def take(self, rows: Array | slice) -> "Case":
        return self.each_array(lambda values: values[rows])

    def flat(self) -> "Case":
        if not self.ensemble:
            return self
        members = self.y_pred.shape[1]
        repeated = {
            name: np.repeat(rows, members) for name, rows in self.arrays.items() if name != "y_pred"
        }
        return replace(self.but(y_pred=self.y_pred.ravel(), **repeated), ensemble=False)

    def columns(self) -> "Case":
        """The values as the definitions read them: flattened, with (n, 1) read as (n,)."""
        flat = self.flat()
        if all(rows.ndim == 1 for rows in flat.arrays.values()):
            return flat
        return flat.each_array(lambda rows: rows.ravel() if rows.shape[1:] == (1,) else rows)
