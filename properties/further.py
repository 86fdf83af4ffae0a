"""Input beyond a metric's plainest kind, such as multilabel, which not every function claims."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import wraps

from ..model.case import Case
from ..model.errors import NotApplicable
from ..model.outcome import REFUSES_VALID, Differs, Outcome
from .checks import Generator, Item
from .scope import Scope


@dataclass(frozen=True)
class Further:
    """A function claims this kind of input by answering the plainest of it."""

    name: str
    # The first one that suits the function's options is tried.
    plainest: Callable[[Scope], Iterable[Case]]
    implied_by: Sequence[str] = ()  # keywords that act on no other input, so taking one is a claim
    # If there are any, a wrong answer is a claim only from a function that takes one of them.
    hinted_by: Sequence[str] = ()
    # Or from one that passes this check, and so refuses what it is not made for.
    guarded_by: str = ""
    owner: str = ""  # the check that tries it alone. If that fails, the others would only repeat it

    def if_claimed(self, cases: Generator) -> Generator:
        """Decorates a check, which is then skipped for a function that makes no such claim."""

        @wraps(cases)
        def claimed(scope: Scope) -> Iterable[Item]:
            if why := self.why_unclaimed(scope):
                raise NotApplicable(why)
            if self.owner and not scope.setting.passes(self.owner):
                raise NotApplicable(f"{self.owner} does not pass")
            if not self._is_promised(scope):
                scope.setting.unpromised.add(scope.name)
            return cases(scope)

        return claimed

    def outcome(self, scope: Scope) -> Outcome:
        def cases() -> Iterator[Case]:
            yield from self.plainest(Scope(scope.setting, self.name))

        return scope.setting.tried(self.name, cases())

    def why_unclaimed(self, scope: Scope) -> str:
        if not scope.setting.is_drop_in and not self._is_promised(scope):
            return "it lies outside the kernel contract"
        setting, outcome = scope.setting, self.outcome(scope)
        if isinstance(outcome, NotApplicable):
            return f"{self.name} input is ruled out by the function's keywords or options"
        if not isinstance(outcome, Differs) or self._is_promised(scope):
            return ""
        if outcome.kind == REFUSES_VALID:
            return f"the function refuses {self.name} input"
        is_meant = not self.hinted_by or any(map(setting.takes, self.hinted_by))
        if not is_meant and not (self.guarded_by and setting.passes(self.guarded_by)):
            return f"the function is not made for {self.name} input, and answers it wrongly"
        return ""

    def _is_promised(self, scope: Scope) -> bool:
        return any(map(scope.setting.takes, self.implied_by))
