"""The usual spellings of long columns, which DuckDB converts with no Python object for a cell."""

from .columns import Shortcut

AS_FLOAT = "TRY_CAST(cell AS DOUBLE)"
EXPONENT = r"([eE][-+]?\d{1,2})?"
DAY = r"[1-9]\d{3}-\d\d-\d\d"
MINUTE = r"[ T]([01]\d|2[0-3]):[0-5]\d"
SECOND = r":[0-5]\d(\.\d{1,6})?"

PLAIN = Shortcut(rf" *[-+]?(\d{{1,40}}\.?\d{{0,40}}|\.\d{{1,40}}){EXPONENT} *", AS_FLOAT)
WHOLE = Shortcut(r" *[-+]?\d{1,40} *", AS_FLOAT)
DECIMAL_COMMAS = Shortcut(
    rf" *[-+]?\d{{1,40}}(,\d{{1,40}})?{EXPONENT} *", "TRY_CAST(replace(cell, ',', '.') AS DOUBLE)"
)
OF_TIMES = (
    Shortcut(rf"{DAY}({MINUTE}({SECOND})?)?", "TRY_CAST(cell AS TIMESTAMP)"),
    Shortcut(
        rf"[12]\d{{3}}-\d\d-\d\d{MINUTE}{SECOND}(Z|[-+](0\d|1[0-4]):[0-5]\d)",
        "make_timestamp(epoch_us(TRY_CAST(cell AS TIMESTAMPTZ)))",
    ),
    Shortcut(r"\d{1,19}", "TRY_CAST(cell AS UBIGINT)"),
)
ID = "([!-~]+( [!-~]+)*)?"  # it has one spelling
