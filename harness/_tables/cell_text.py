"""Read cells of text as numbers and labels, as people and spreadsheets spell them."""

import math
import re
import unicodedata
from collections.abc import Sequence

MISSING = {"", "na", "n/a", "#n/a", "nan", "<na>", "nat", "null", "none", "\\n"}
TRUTH = {"true": 1.0, "false": 0.0}
YES_NO = TRUTH | {"yes": 1.0, "no": 0.0, "y": 1.0, "n": 0.0, "t": 1.0, "f": 0.0}

PLAIN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
# What must be a decimal comma, since it cannot be one between thousands, and the same for a point.
DECIMAL_COMMA = re.compile(r"(?![-+]?[1-9]\d{0,2},\d{3}$)[-+]?[\d.]*,\d+([eE][-+]?\d+)?")
DECIMAL_POINT = re.compile(r"(?![-+]?[1-9]\d{0,2}\.\d{3}$)[-+]?[\d,]*\.\d+([eE][-+]?\d+)?")
THOUSANDS = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}
SPACED_THOUSANDS = re.compile(r"(?<=\d)[ '\u2019\u00a0\u202f](?=\d{3}(?!\d))")
INVISIBLE = re.compile("[\u200b\ufeff]")
ACCENTS = re.compile("[\u0300-\u036f]")
QUOTES = "\"'\u2018\u2019\u201c\u201d\u201e "


class BadCell(Exception):
    """`problem` completes a sentence that starts with the cell."""

    def __init__(self, index: int, problem: str) -> None:
        super().__init__(problem)
        self.index, self.problem = index, problem


def respelled(cell: str) -> str:
    """With one spelling for a space and for an accent, and no character of zero width."""
    return " ".join(unicodedata.normalize("NFC", INVISIBLE.sub("", cell)).split())


def key_of(name: str) -> str:
    """Equal for the spellings of a column's name."""
    return respelled(name).casefold()


def folded(cell: str) -> str:
    """Without what people vary when they type a label: case, accents and quotes around it."""
    return ACCENTS.sub("", unicodedata.normalize("NFD", key_of(cell))).strip(QUOTES) or cell


def label_key(cell: str) -> str:
    """Equal for cells that may be meant as one label, such as `Cat` and `cat`, or `1` and `1.0`."""
    [value] = labels([key := folded(cell)], TRUTH)
    return str(int(value)) if value.is_integer() and abs(value) < 2**53 else key


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def shows_decimal_comma(cells: Sequence[str]) -> bool:
    return any(DECIMAL_COMMA.fullmatch(_bare(cell)) for cell in cells if "," in cell)


def numbers(cells: Sequence[str], commas_elsewhere: bool = False) -> list[float]:
    """NaN where a cell is no number. One column has one decimal mark."""
    if not commas_elsewhere and all(map(PLAIN.fullmatch, cells)):
        return list(map(float, cells))
    mark = _decimal_mark(cells, commas_elsewhere)
    return [_number(cell, mark) for cell in cells]


def labels(cells: Sequence[str], words: dict[str, float]) -> list[float]:
    """As `numbers`, with a value for each of `words`. Each spelling is read once."""
    values = {
        cell: words.get(cell.lower(), _number(cell, "," if shows_decimal_comma([cell]) else "."))
        for cell in set(cells)
    }
    return [values[cell] for cell in cells]


def _decimal_mark(cells: Sequence[str], commas_elsewhere: bool) -> str:
    for cell in map(_bare, cells):
        if DECIMAL_POINT.fullmatch(cell):
            return "."
        if DECIMAL_COMMA.fullmatch(cell):
            return ","
    # The column does not show its mark. 1,234 is then in doubt, or 1.234 beside decimal commas.
    mark = "," if commas_elsewhere else "."
    for index, cell in enumerate(map(_bare, cells)):
        if THOUSANDS[mark].fullmatch(cell) and len(re.findall("[.,]", cell)) == 1:
            whole, decimal = re.sub("[.,]", "", cell), cell.replace(",", ".")
            raise BadCell(
                index,
                f"may mean {whole} or {decimal}. Save the file with decimal points and no "
                "thousands separators",
            )
    return mark


def _bare(cell: str) -> str:
    return SPACED_THOUSANDS.sub("", cell).replace("\u2212", "-").removesuffix("%").rstrip()


def _number(cell: str, mark: str) -> float:
    bare, other = _bare(cell), "," if mark == "." else "."
    if other in bare and not THOUSANDS[mark].fullmatch(bare):
        return math.nan
    bare = bare.replace(other, "").replace(mark, ".")
    if cell.endswith("%"):
        bare += "e-2"  # dividing by 100 would round a second time
    return float(bare) if PLAIN.fullmatch(bare) else math.nan
