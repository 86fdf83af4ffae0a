"""A DataFrame or a Series that a user's strategy has drawn. It is handed over as it is."""

import math
from typing import Any, NamedTuple


class Frame(NamedTuple):
    value: Any

    def __repr__(self) -> str:
        """As source, with every cell, where pandas is `pd`."""
        value = self.value
        if value.ndim == 1:
            made = _series(value, f", name={value.name!r}")
        else:
            made = (
                f"pd.DataFrame({{{', '.join(f'{k!r}: {_series(v)}' for k, v in value.items())}}})"
            )
        is_plain = value.index.tolist() == list(range(len(value)))
        return made if is_plain else f"{made}.set_axis({_cells(value.index)})"


def is_pandas(value: object) -> bool:
    return type(value).__name__ in ("DataFrame", "Series") and hasattr(value, "iloc")


def _series(values: Any, more: str = "") -> str:
    return f"pd.Series({_cells(values)}, dtype={str(values.dtype)!r}{more})"


def _cells(values: Any) -> str:
    return f"[{', '.join(map(_cell, values.tolist()))}]"


def _cell(cell: Any) -> str:
    if isinstance(cell, float) and not math.isfinite(cell):
        return f"float('{cell}')"
    is_of_pandas = type(cell).__module__.startswith("pandas")
    return f"pd.{repr(cell).strip('<>')}" if is_of_pandas else repr(cell)
