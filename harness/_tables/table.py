"""The columns of a user's table, as numbers, labels, times or ids."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from math import prod
from pathlib import Path

import numpy as np

from ..model.errors import CannotRun
from . import cell_text, class_columns, dates, shortcuts
from .cell_text import BadCell, key_of, respelled
from .columns import Array, Column, Spellings, Stored
from .contents import Contents

NUMERIC = "biuf"


class Table:
    """Columns by name. A cell that cannot be read is a `CannotRun` with its row and column."""

    def __init__(self, path: Path, contents: Contents) -> None:
        self.path, self._contents = path, contents
        self.names = [name for name, _ in contents.columns]

    def has(self, name: str) -> bool:
        return key_of(name) in map(key_of, self.names)

    def where(self, index: int) -> str:
        """In a CSV file the row that a spreadsheet shows; elsewhere the first row is row 1."""
        rows = self._contents.rows
        return f"row {index + 1 if rows is None else rows[index]}"

    def cell(self, name: str, index: int) -> str:
        return self._column(name).cell((index,))

    def text(self, name: str) -> Array:
        """With one spelling for a space and for an accent, and "" where a cell is empty."""
        cells, codes = self._spellings(name)
        return np.array(list(map(respelled, cells)), dtype=object)[codes]

    def ids(self, name: str) -> Array | None:
        """A number for each text, and for each empty cell one of its own. None if all are empty."""
        firsts = self._column(name).first_rows(shortcuts.ID)
        if firsts is not None and self.cell(name, 0):
            return firsts
        cells, codes = self._spellings(name)
        places = {"": 0}
        ids = np.array([places.setdefault(respelled(cell), len(places)) for cell in cells])[codes]
        return np.where(ids, -ids, np.arange(len(ids))) if ids.any() else None

    def numbers(self, name: str) -> Array:
        """Finite numbers: float64 from text, and otherwise as they are stored."""
        column = self._column(name)
        if isinstance(column, Stored) and column.kind in NUMERIC:
            values, is_absent = np.asarray(column.values), np.ma.getmask(column.values)
        else:
            values, is_absent = self._parsed(name), np.ma.nomask
        remedy = "Give every row one, such as -0.25, with the same decimal mark throughout"
        self.refuse(name, ~np.isfinite(values) | is_absent, f"is not a finite number. {remedy}")
        return values

    def with_gaps(self, name: str) -> Array | None:
        """Numbers, dates or lists as they are stored. Among numbers, a missing one is NaN."""
        if isinstance(column := self._column(name), Stored) and column.kind in f"{NUMERIC}M":
            values, has_gaps = column.values, np.ma.is_masked(column.values)
            gap = np.datetime64("NaT") if column.kind == "M" else np.nan
            wide = values.astype(np.float64) if has_gaps and column.kind in "biu" else values
            return np.asarray(np.ma.filled(wide, gap) if has_gaps else values)
        if isinstance(column, Stored) and isinstance(column.values.flat[0], np.ndarray):
            return np.fromiter((np.ravel(cell).tolist() for cell in column.values), object)
        cells, codes = self._spellings(name)
        is_missing = _each(cell_text.is_missing, cells)
        with suppress(BadCell):
            known = [cell for cell in cells if not cell_text.is_missing(cell)]
            found = np.full(len(cells), np.nan)
            found[~is_missing] = cell_text.numbers(known, bool(self._with_decimal_commas))
            if is_missing.any() and np.isfinite(found[~is_missing]).all():
                return np.asarray(found[codes])
        return None

    def vector_with_gaps(self, name: str) -> Array:
        """One number a row, or NaN where it is missing. A missing one is never the one to blame."""
        if (values := self.with_gaps(name)) is not None and values.dtype.kind in NUMERIC:
            return values
        if not isinstance(self._column(name), Stored):
            cells, codes = self._spellings(name)
            is_bad = ~np.isfinite(self._parsed(name)) & ~_each(cell_text.is_missing, cells)[codes]
            self.refuse(name, is_bad, "is not a finite number. Write one such as -0.25")
        return self.vector(name)

    def vector(self, name: str) -> Array:
        """One finite number a row."""
        self._refuse_wide(name)
        return self.numbers(name).ravel()

    def weights(self, name: str) -> Array:
        weights = self.vector(name)
        self.refuse(name, weights < 0, "is negative. Use 0 to leave a row out")
        if not weights.any():
            raise CannotRun(f"{self.path}, column {name!r}: every weight is 0, so no row counts.")
        return weights

    def labels(self, name: str) -> Array:
        """Integers if every cell is a whole number or true/false, and otherwise strings."""
        return self._labels(name, _as_integers(self._spellings(name).cells) is None, str)

    def classes(self, *names: str) -> list[Array]:
        """The labels of columns that share their classes, so that all are integers or none is."""
        are_words = any(_as_integers(self._spellings(name).cells) is None for name in names)
        columns = [self._labels(name, are_words, respelled) for name in names]
        # Parquet and npz files are written by programs, which mean `a` and `A` to differ.
        if are_words and self._contents.rows is not None:
            self._refuse_two_spellings(names)
        return columns

    def classes_named(self, truth: str, names: Sequence[str]) -> list[int | None]:
        """For each name, the place in ascending order of the class that it holds, if any."""
        [labels], spellings = self.classes(truth), self._spellings(truth)
        firsts = np.unique(spellings.codes, return_index=True)[1]
        classes, places = np.unique(labels[firsts], return_inverse=True)
        spelled = [*zip(spellings.cells, places.tolist(), strict=True)]
        spelled += [(str(each), place) for place, each in enumerate(classes)]
        return class_columns.classes_named(names, dict(spelled))

    def in_class_order(self, truth: str, names: Sequence[str]) -> list[str]:
        """Columns of scores, in the order of their classes. Without telling names, as given."""
        if len(names) == 1:
            return list(names)
        [labels], named = self.classes(truth), self.classes_named(truth, names)
        classes = np.unique(labels)
        paired = {
            place: name for place, name in zip(named, names, strict=True) if place is not None
        }
        if len(paired) == len(names) <= len(classes):
            is_lacking = ~np.isin(labels, classes[list(paired)])
            self.refuse(truth, is_lacking, "is a class with no column among the predictions")
            return [paired[place] for place in sorted(paired)]
        if not class_columns.may_be_ascending(names, named, len(classes)):
            raise CannotRun(
                f"{self.path}: cannot tell which column is for which class. The classes in "
                f"{truth!r} are {', '.join(map(repr, classes[:20].tolist()))}, and only some of "
                f"{', '.join(map(repr, names))} are named for one. Give one column for each "
                "class, and name each for its class."
            )
        return list(names)

    def judgements(self, name: str) -> Array:
        """1.0, 0.0, or NaN where the cell is empty."""
        cells, codes = self._spellings(name)
        values = np.array(cell_text.labels(cells, cell_text.YES_NO))
        is_good = np.isin(values, (0, 1)) | _each(cell_text.is_missing, cells)
        remedy = "Write 1 or 0 (or true/false, yes/no), and leave an unjudged row empty"
        self.refuse(name, ~is_good[codes], f"is not a label. {remedy}")
        return np.asarray(values[codes])

    def times(self, name: str, date_order: str | None = None) -> Array:
        """Numbers if the first cell is one, and otherwise datetime64."""
        column, problem = self._column(name), "is not a time. Fill it in, or remove the row"
        if column.kind in NUMERIC and len(column.shape) == 1:
            return self.numbers(name)
        if isinstance(column, Stored) and column.kind in "mM":
            self._refuse_wide(name)
            moments = np.asarray(column.values).ravel()
            self.refuse(
                name, np.isnat(moments) | np.ma.getmaskarray(column.values).ravel(), problem
            )
            return moments
        for shortcut in shortcuts.OF_TIMES:
            if (found := column.converted(shortcut)) is not None:
                return found
        cells, codes = self._spellings(name)
        self.refuse(name, _each(cell_text.is_missing, cells)[codes], problem)
        if all(cell.isdecimal() and len(cell) < 20 for cell in cells):
            # Floats would merge nanoseconds.
            return np.array(list(map(int, cells)), dtype=np.uint64)[codes]
        if np.isfinite(cell_text.labels(cells[:1], {})).all():
            return self.numbers(name)
        with self._naming(name):
            return np.array(dates.moments(cells, date_order), dtype="datetime64[us]")[codes]

    def refuse(self, name: str, bad: Array, problem: str) -> None:
        """Stop at the first bad cell, if any. `problem` completes a sentence about that cell."""
        if bad.any():
            first = tuple(np.argwhere(bad)[0])
            count = int(bad.sum())
            more = f" ({count:,} such cells)" if count > 1 else ""
            raise self._bad_cell(name, first, problem + more)

    def refuse_shared(self, roles: Iterable[tuple[str, str]]) -> None:
        """`roles` pairs each role, such as the truth, with the name of a column."""
        taken: dict[str, str] = {}
        for role, name in roles:
            if self.has(name) and (other := taken.setdefault(key_of(name), role)) != role:
                raise CannotRun(
                    f"{self.path}: the column {name!r} is both the {other} and the {role}. Choose "
                    f"another with --{other} or --{role}, or give the file a column for each. Its "
                    f"columns are {', '.join(map(repr, self.names))}."
                )

    def new_in_last_row(self) -> list[str]:
        """Those of its cells, in any column of a CSV file, that the first rows do not have."""
        contents = self._contents
        pairs = zip(contents.last, contents.samples, strict=False)
        return [cell for cell, first in pairs if cell not in first[: contents.length - 1].tolist()]

    def _labels(self, name: str, are_words: bool, spelled: Callable[[str], str]) -> Array:
        cells, codes = self._spellings(name)
        cells = list(map(spelled, cells)) if are_words else cells
        # Among words, "none" may well be a class.
        empty = ~_each(bool, cells) if are_words else _each(cell_text.is_missing, cells)
        self.refuse(name, empty[codes], "is not a label. Fill it in, or remove the row")
        return np.asarray(cells if are_words else _as_integers(cells))[codes]

    def _refuse_two_spellings(self, names: Sequence[str]) -> None:
        seen: dict[str, str] = {}
        for name in names:
            with self._naming(name):
                for index, cell in enumerate(map(respelled, self._spellings(name).cells)):
                    if (other := seen.setdefault(cell_text.label_key(cell), cell)) != cell:
                        raise BadCell(
                            index,
                            f"may be the same class as {other!r}. Spell each class in one way. If "
                            "they are two classes, rename one, or save the table as Parquet",
                        )

    def _bad_cell(self, name: str, at: tuple[int, ...], problem: str) -> CannotRun:
        text = self._column(name).cell(at)
        shown = repr(text[:60]) if text else "an empty cell"
        return CannotRun(f"{self.path}, {self.where(at[0])}, column {name!r}: {shown} {problem}.")

    @contextmanager
    def _naming(self, name: str) -> Iterator[None]:
        try:
            yield
        except BadCell as bad:
            row = self._spellings(name).first_row(bad.index)
            raise self._bad_cell(name, (row,), bad.problem) from None

    def _column(self, name: str) -> Column:
        found = [
            column for other, column in self._contents.columns if key_of(other) == key_of(name)
        ]
        if len(found) != 1:
            fault = f"{len(found)} columns" if found else "no column"
            remedy = "Rename all but one" if found else "Rename one, or choose it by its option"
            raise CannotRun(
                f"{self.path} has {fault} named {name!r}. Its columns are "
                f"{', '.join(map(repr, self.names))}. {remedy}."
            )
        assert found[0], f"{name!r} was not among the columns that were asked for."
        return found[0]

    def _refuse_wide(self, name: str) -> None:
        shape = self._column(name).shape
        if prod(shape) != shape[0]:
            raise CannotRun(
                f"{self.path}, column {name!r}: has shape {shape}. Give it one value a row."
            )

    def _spellings(self, name: str) -> Spellings:
        self._refuse_wide(name)
        return self._column(name).spellings

    def _parsed(self, name: str) -> Array:
        has_commas = self._with_decimal_commas
        # Beside decimal commas in another column, 1.234 is in doubt.
        usual = shortcuts.WHOLE if has_commas else shortcuts.PLAIN
        shortcut = shortcuts.DECIMAL_COMMAS if key_of(name) in has_commas else usual
        if (found := self._column(name).converted(shortcut)) is not None:
            return found
        cells, codes = self._spellings(name)
        with self._naming(name):
            return np.array(cell_text.numbers(cells, bool(has_commas)))[codes]

    @cached_property
    def _with_decimal_commas(self) -> set[str]:
        """The columns whose first rows show them."""
        return {
            key_of(name)
            for name, cells in zip(self.names, self._contents.samples, strict=False)
            if cells.dtype == object
            and cell_text.shows_decimal_comma([str(cell).strip() for cell in cells.tolist()])
        }


def _as_integers(cells: list[str]) -> Array | None:
    """None unless each cell is a whole number, true/false or missing."""
    values = np.array(cell_text.labels(cells, cell_text.TRUTH))
    whole = (values == np.round(values)) & (np.abs(values) < 2**53)
    if not (whole | _each(cell_text.is_missing, cells)).all():
        return None
    return np.where(whole, values, 0).astype(np.int64)


def _each(holds: Callable[[str], bool], cells: list[str]) -> Array:
    return np.array(list(map(holds, cells)))
