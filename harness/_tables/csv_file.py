"""Cut a CSV file into columns of text, keeping every row and its number."""

import re
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path

import duckdb
import numpy as np

from ..model.errors import CannotRun
from .cell_text import key_of
from .columns import Text, connected, within_memory
from .contents import MOST_ROWS, REMEDY, SAMPLE, Contents, Wanted, refuse_above
from .csv_header import Line, cells_of, header_of

HEAD = 100  # the header is among this many lines
CHUNK = 2**22  # characters
BUFFER = 2**22  # bytes
TAIL = 2**16  # bytes that are searched for the last row
MOST_EMPTY = 2 * MOST_ROWS
SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))

# The dialect is given, not sniffed. DuckDB's sniffer splits `0,1;0,2` at the commas, takes `#N/A`
# for a comment, and skips every row above a longer one. No cell matches `nullstr`, so a NULL
# is a cell that the row lacks.
READ = """
    read_csv($file, auto_detect = false, header = false, columns = $columns,
        delim = $separator, quote = '"', escape = '"', nullstr = chr(0),
        null_padding = true, parallel = false, hive_partitioning = false,
        buffer_size = $buffer, max_line_size = $buffer)
"""
# The column `spare` lies past the header's last, to catch what overflows it. The cells of
# `whole` are parted by a character that is among SPACES.
LOAD = f"""
    CREATE TABLE cells AS SELECT
        {{wanted}}
        row_number() OVER ()::INTEGER AS number,
        regexp_matches(whole, $filled) AS is_filled,
        if(regexp_matches(concat_ws(chr(31), {{wanted}} ''), $one_name || '|' || $other_name),
            regexp_matches(whole, $one_name)::INTEGER
            + 2 * regexp_matches(whole, $other_name)::INTEGER, 0)::TINYINT AS names,
        {{last}} IS NULL AS is_short,
        coalesce(regexp_matches(spare, $filled), false) AS is_long,
        if(contains(whole, chr(10)), strlen(whole) - strlen(replace(whole, chr(10), '')), 0)
            ::INTEGER AS breaks
    FROM (SELECT *, concat_ws(chr(31), *COLUMNS(*)) AS whole FROM {READ})
"""
RAGGED = """
    SELECT number, is_short FROM cells WHERE is_filled AND (is_short OR is_long)
    ORDER BY number LIMIT 1
"""
# `names` is 1 or 2 where a row holds the name of the first or the second column that is needed,
# and 3 for both. That is a header, unless each also occurs alone, as labels under `A,B` do.
SECOND_HEADER = """
    SELECT min(number) FILTER (names = 3) FROM cells
    HAVING bool_or(names = 3) AND NOT (bool_or(names = 1) AND bool_or(names = 2))
"""
KEPT = """
    CREATE VIEW kept AS
    SELECT *, (row_number() OVER () - 1)::INTEGER AS place FROM cells WHERE is_filled
"""


def read_csv(path: Path, scratch: Path, wanted: Wanted) -> Contents:
    header, lines = _copied(path, scratch, wanted)
    load = partial(_loaded, path, scratch, wanted, header, lines)
    if (size := scratch.stat().st_size) >= BUFFER:
        # DuckDB takes a row that overflows its buffer for a misshapen one. So a file that seems
        # faulty is read again in one piece, which takes more memory.
        with suppress(CannotRun):
            return load(BUFFER)
    return load(max(BUFFER, size + 1))


def _loaded(
    path: Path, scratch: Path, wanted: Wanted, header: Line, lines: int, buffer: int
) -> Contents:
    named = {f"c{index}": name for index, name in enumerate(header.cells) if name}
    columns = {f"c{index}": "VARCHAR" for index in range(len(header.cells))} | {"spare": "VARCHAR"}
    given = {"file": str(scratch), "columns": columns, "buffer": buffer}
    given |= {"separator": header.separator, "filled": f"[^{SPACES}]"}
    kept = "".join(f"{column}, " for column, name in named.items() if wanted(name))
    database = connected()
    try:
        with within_memory():
            load = LOAD.format(wanted=kept, last=list(named)[-1])
            database.execute(load, given | _name_patterns(header, wanted))
            _refuse_misshapen(database, path, header, lines)
            database.execute(KEPT)
            [rows] = database.execute("SELECT number FROM kept").fetchnumpy().values()
            is_filled = "regexp_matches(concat(*COLUMNS(*)), $filled)"
            first = f"FROM {READ} WHERE {is_filled} LIMIT {SAMPLE}"
            head = database.execute(first, given).fetchnumpy()
    except duckdb.Error as error:
        raise _explained(error, path, header) from None
    refuse_above(path, len(rows), MOST_ROWS, "rows")
    last = dict(zip(columns, _last_row(scratch, header.separator), strict=False))
    return Contents(
        [
            (name, Text(database, c, len(rows)) if wanted(name) else None)
            for c, name in named.items()
        ],
        len(rows),
        [np.asanyarray(head[column]) for column in named],
        np.asarray(rows),
        [last.get(column, "") for column in named],
    )


def _name_patterns(header: Line, wanted: Wanted) -> dict[str, str]:
    """Each matches a cell that names one of the first two columns that are needed."""
    if len(wanted.needed) < 2:
        return dict.fromkeys(("one_name", "other_name"), "\0")  # which no cell holds
    patterns, around = {}, '[ \t\u00a0\ufeff"]*'  # a file that was appended brings its BOM
    for name, keys in zip(("one_name", "other_name"), wanted.needed, strict=False):
        spellings = [*keys, *(cell for cell in header.cells if key_of(cell) in keys)]
        either = "|".join(map(re.escape, spellings))
        patterns[name] = f"(?i)(^|\x1f){around}({either}){around}(\x1f|$)"
    return patterns


def _last_row(scratch: Path, separator: str) -> list[str]:
    with scratch.open("rb") as file:
        file.seek(max(0, scratch.stat().st_size - TAIL))
        tail = file.read().decode(errors="replace").split("\n")
    return next(filter(any, (cells_of(text, separator) for text in reversed(tail))), [])


def _copied(path: Path, scratch: Path, wanted: Wanted) -> tuple[Line, int]:
    """As UTF-8, with all down to the header blanked out. It gives the number of lines too."""
    # Bytes that are not UTF-8 stay distinct, so an accent in an id or a note does no harm.
    with (
        path.open(encoding="utf-8-sig", errors="backslashreplace") as file,
        scratch.open("wb") as copy,
    ):
        head = _without_nul("".join(islice(file, HEAD)), path).split("\n")
        header = header_of(head[:HEAD], path, wanted)
        start = "\n".join([" "] * (header.at + 1) + head[header.at + 1 :])
        lines, empty, last = 1, 0, ""
        for chunk in chain([start], iter(partial(file.read, CHUNK), "")):
            # DuckDB passes over empty lines, which would shift the row numbers, but counts a space.
            text = (last + _without_nul(chunk, path)).replace("\n\n", "\n \n")
            text = text.replace("\n\n", "\n \n")[len(last) :]
            lines, empty, last = lines + text.count("\n"), empty + len(text) - len(chunk), text[-1]
            if lines - empty > MOST_ROWS + 2 * HEAD or empty > MOST_EMPTY:
                raise CannotRun(f"{path} holds more than the limit of {MOST_ROWS:,} rows. {REMEDY}")
            copy.write(text.encode())
        copy.write(b" " * (last == "\n"))
    return header, lines


def _without_nul(text: str, path: Path) -> str:
    if "\0" in text:
        raise CannotRun(
            f"{path} holds NUL bytes, as UTF-16 text, workbooks and archives do. Save it as "
            "CSV UTF-8, .parquet or .npz."
        )
    return text


def _refuse_misshapen(
    database: duckdb.DuckDBPyConnection, path: Path, header: Line, lines: int
) -> None:
    [(rows, breaks)] = database.execute("SELECT count(*), sum(breaks) FROM cells").fetchall()
    # After a quote that never closes, DuckDB drops the rest of the file without a word.
    if rows + breaks != lines:
        raise _open_quote(path, rows)
    for row, is_short in database.execute(RAGGED).fetchall():
        raise _ragged(path, row, "fewer" if is_short else "more", header)
    for (row,) in database.execute(SECOND_HEADER).fetchall():
        raise CannotRun(
            f"{path}, row {row}: names the columns again, as where two files were joined. Remove "
            f"it, once the rows below it have their columns in the order of row {header.at + 1}."
        )


def _explained(error: duckdb.Error, path: Path, header: Line) -> CannotRun:
    line = re.search(r"Error on Line: (\d+)", str(error))
    if line and "Expected Number of Columns" in str(error):
        return _ragged(path, int(line[1]), "more", header)
    if line and "unterminated quote" in str(error):
        return _open_quote(path, int(line[1]))
    return CannotRun(f"{path} cannot be read as CSV: {str(error).splitlines()[0]}")


def _open_quote(path: Path, row: int) -> CannotRun:
    return CannotRun(
        f'{path}, row {row}: a quote (") is not closed at the end of its cell. Close it, and '
        "double any quote inside a quoted cell."
    )


def _ragged(path: Path, row: int, fewer_or_more: str, header: Line) -> CannotRun:
    return CannotRun(
        f"{path}, row {row}: has {fewer_or_more} cells than the {len(header.cells)} of the header "
        f"in row {header.at + 1}. Give it one cell for each column and quote any cell that "
        f"holds {header.separator!r}, or remove the row if it is not data."
    )
