"""The ways in which labels and their scores may be laid out. A function need take only one."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...model.case import Case
from ...model.errors import NotApplicable
from ...model.outcome import REFUSES_VALID, Agrees, Differs
from ...model.recipe import Step
from ..column import CLASSES
from ..further import Further
from ..scope import Scope
from .samples import class_probabilities


class Layout(NamedTuple):
    name: str  # of its check
    words: str
    is_binary: bool

    @property
    def start(self) -> Mapping[str, Any]:
        """The settings that give a sample this layout."""
        return {"layout": self.name, **({CLASSES: 2} if self.is_binary else {})}


TABLE = Layout("several_classes", "multiclass", False)
ONE_HOT = Layout("one_hot_truth", "one-hot", False)
TWO_COLUMNS = Layout("two_columns", "two-column", True)
VECTOR = Layout("positive_class_only", "binary", True)
SIGNED = Layout("signed_labels", "-1 and 1", True)


def laid_out(data: Any, layout: str, are_margins: bool) -> Any:
    """From labels and a probability for each class."""
    y, scores = data["y_true"], data["y_pred"]
    if layout == "one_hot_truth":
        y = (y[:, np.newaxis] == np.arange(scores.shape[1])).astype(np.int64)
    if are_margins:
        scores = 2 * np.log(scores * scores.shape[1])
    if layout in ("positive_class_only", "signed_labels"):
        scores = scores[:, 1] - scores[:, 0] * are_margins
    return {**data, "y_true": 2 * y - 1 if layout == "signed_labels" else y, "y_pred": scores}


class Layouts(NamedTuple):
    """Those that one metric takes."""

    every: Sequence[Layout]
    are_margins: bool = False  # and no probabilities

    def step(self, layout: Layout) -> Step:
        return Step(laid_out, {"layout": layout.name, "are_margins": self.are_margins})

    def made(self, scope: Scope, layout: Layout, rows: int, classes: int = 0) -> Case:
        classes = classes or self.classes(scope, layout, rows)
        is_coarse = scope.pick([False, False, True])
        case = Case.made_by(
            class_probabilities, rows=rows, seed=scope.seed(), classes=classes, is_coarse=is_coarse
        )
        return case.then(self.step(layout))

    def classes(self, scope: Scope, layout: Layout, rows: int) -> int:
        usual = [3, 3, 4, 5] if rows < 50 or rows > 50_000 else [3, 7, 12]
        return (
            2 if layout.is_binary else scope.setting.classes or max(3, min(rows, scope.pick(usual)))
        )

    def further(self, layout: Layout) -> Further:
        def plainest(scope: Scope) -> Any:
            rows = 7 + (scope.setting.classes or 0)
            cases = (self.made(scope, layout, rows) for _ in range(10))
            return (scope.with_options(case) for case in cases)

        return Further(layout.words, plainest)

    def claimed(self, scope: Scope) -> list[Layout]:
        """Those on which it is right. If there are none, the first that it answers, or all."""
        count = scope.setting.classes
        fitting = [each for each in self.every if not count or each.is_binary == (count == 2)]
        if len(fitting) < 2:
            return fitting or list(self.every)
        outcomes = {each: self.further(each).outcome(scope) for each in fitting}
        open_ = [each for each in fitting if not isinstance(outcomes[each], NotApplicable)]
        right = [each for each in open_ if isinstance(outcomes[each], Agrees)]
        differing = ((each, got) for each, got in outcomes.items() if isinstance(got, Differs))
        answered = [each for each, got in differing if got.kind != REFUSES_VALID]
        return right or answered[:1] or open_ or fitting
