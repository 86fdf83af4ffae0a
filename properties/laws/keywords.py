"""The checks that every option gets: each of its values, its default, and what it refuses."""

from collections.abc import Iterator
from dataclasses import replace

from ...model.errors import NotApplicable
from ...model.outcome import Demand
from ..check_ids import OF_A_DEFAULT
from ..checks import Cases, Check
from ..option import Option
from ..scope import Scope


def checks(option: Option) -> Iterator[Check]:
    """A metric may replace any of them with a check of its own under the same id."""
    name = option.name

    def each_value(scope: Scope) -> Cases:
        choices = scope.setting.choices(option, [*option.values, *option.more_values])
        if not choices:
            raise NotApplicable(f"the function takes no {name}")
        for case in [*scope.ordinary(30), *map(scope.sample, (1000, 20, 50))]:
            yield from (option.set(case, value) for value in choices)

    def left_out(scope: Scope) -> Cases:
        if not scope.setting.can_leave_out(option):
            raise NotApplicable(f"the function is not meant to be called without {name}")
        cases = [*scope.ordinary(15), *map(scope.sample, (20, 50, 50, 200))]
        return (option.set(case, option.default).without(name) for case in cases)

    def also_declined(scope: Scope) -> Cases:
        yield from each_value(scope)
        yield from (option.set(scope.sample(12), value) for value in scope.setting.declined(name))

    def invalid(scope: Scope) -> Cases:
        cases = (scope.sample(6).given(**{name: value}) for value in option.invalid)
        return (replace(case, says=rf"\b{name}\b") for case in cases)

    if option.everywhere:
        law = f"`{name}` is {option.default!r} unless it is given."
        yield Check(OF_A_DEFAULT + name, law, left_out, Demand.RIGHT_VALUE)
        if option.may_be_partial:
            law = f"Each value of `{name}` is taken, and gives the right result."
            yield Check(f"interface.{name}", law, also_declined, Demand.RIGHT_VALUE)
    elif option.not_judged:
        law = f"`{name}` changes nothing on this kind of input."
        yield Check(f"interface.{name}", law, each_value, Demand.RIGHT_IF_ANSWERED)
    elif option.values:
        law = f"Each value of `{name}` gives the right result."
        yield Check(f"{option.group}.{name}", law, each_value, Demand.RIGHT_VALUE)
    if option.invalid:
        law = f"A value that `{name}` cannot take is refused."
        yield Check(f"errors.invalid_{name}", law, invalid, Demand.REFUSED)
