"""The keywords that a function accepts and does not mean, and the values that it lacks."""

from typing import Any

from ...model.value import Bound, excess
from .adapter import Adapter
from .signature import Prober

NO_SUCH_VALUE = "qqq"


def swallowed(prober: Prober, adapter: Adapter) -> list[str]:
    """Those that it takes only through `**kwargs`, and that change nothing."""
    unnamed = sorted(adapter.by_name.difference(prober.parameters, adapter.options.renamed))
    start = prober.answered(adapter) if unnamed else prober.sample

    def is_idle(name: str) -> bool:
        cases = prober.with_each(name, start)
        pairs = ([prober.ask(adapter, c) for c in (case, case.without(name))] for case in cases)
        return all(one.value and not excess(one.value, two.value, Bound({})) for one, two in pairs)

    return list(filter(is_idle, unnamed))


def unimplemented(prober: Prober, adapter: Adapter) -> dict[str, list[Any]]:
    """For each main option whose last branch takes any other value: the values that it does have.

    That branch must be right for one of them. Otherwise it is a fault, and no limit.
    """
    found = {}
    for option in (o for o in prober.metric.options if o.everywhere and o.name in adapter.takes):
        if option.name in prober.suite.setting.claims.names or not isinstance(
            option.values[-1], str
        ):
            continue
        start, fallen, right = prober.answered(adapter), [], []
        for value in option.values:
            case = option.set(start, value)
            got, other = (
                prober.ask(adapter, c) for c in (case, case.given(**{option.name: NO_SUCH_VALUE}))
            )
            fallen += [value] * bool(got.value and not excess(got.value, other.value, Bound({})))
            right += [value] * prober.is_right(case, got)
        lacked = [value for value in fallen if value not in right]
        is_heeded = any(value not in fallen for value in right)
        if lacked and len(lacked) < len(fallen) and is_heeded:
            found[option.name] = [value for value in option.values if value not in lacked]
    return found
