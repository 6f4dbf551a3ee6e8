"""CSV as spreadsheets save it and people type it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mpeg7gen.model.errors import FileError

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
_MAX_BYTES = 256 << 20  # a manifest of a million files has less
_TEXT_FORMULA = re.compile(r'="(.*)"')  # how exports keep leading zeros from a spreadsheet
_LIKE_A_FORMULA = re.compile(r"'*\s*[=+\-@]")
_FENCE = "```"  # left over from pasting
_REMARK = re.compile(r"\(.*\)|\[.*\]")  # as in "Start (s)"


class InvalidTable(FileError):
    """A table that cannot be read, or can be read in two ways."""


@dataclass(frozen=True, slots=True)
class TableRow:
    line: int
    cells: dict[str, str]  # by column, for each known column that the table has


@dataclass(frozen=True, slots=True)
class Table:
    rows: list[TableRow]  # without the empty ones
    separator: str
    headings: dict[str, str]  # as they were typed, by column


def read_table(path: Path, columns: Mapping[str, Sequence[str]], required: Sequence[Sequence[str]]) -> Table:
    """`columns` gives each one's other headings. The header is the first row with a column of each required group."""
    column_of = {plain(heading): name for name, others in columns.items() for heading in (name, *others)}
    lines = io.StringIO(_text_of(path))
    for number in range(1, _ROWS_ABOVE_HEADER + 2):
        line = lines.readline(csv.field_size_limit())
        for separator in _SEPARATORS:
            header = [_cell(cell) for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]
            names = [column_of.get(plain(_REMARK.sub("", heading))) for heading in header]
            if all(set(group) & set(names) for group in required):
                places = _places(path, header, names)
                rows = list(_rows(path, _records(path, lines, separator, number), header, places))
                return Table(rows, separator, {name: header[index] for name, index in places.items()})
    *others, last = (" or ".join(f'"{name}"' for name in group) for group in required)
    raise InvalidTable(path, f"has no header row with {', '.join(others)}{' and ' * bool(others)}{last}")


def plain(name: str) -> str:
    """The same for "Talk show", "talk_show" and "TALKSHOW"."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(each for each in folded if unicodedata.category(each)[0] in "LMN")  # letters, their marks, digits


def guarded(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{text}" if _LIKE_A_FORMULA.match(text) else text


def _text_of(path: Path) -> str:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise InvalidTable(path, f"is too large for a table: the limit is {_MAX_BYTES >> 20} MB")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InvalidTable(path, error.strerror or str(error)) from error
    except UnicodeDecodeError as error:
        raise InvalidTable(path, 'is not UTF-8 text; save it as "CSV UTF-8"') from error


def _places(path: Path, header: list[str], names: list[str | None]) -> dict[str, int]:
    places: dict[str, int] = {}
    for index, name in enumerate(names):
        if name and places.setdefault(name, index) != index:
            both = f'"{header[places[name]]}" and "{header[index]}"'
            raise InvalidTable(path, f"the columns {both} could each be the {name}; rename one")
    return places


def _records(path: Path, lines: io.StringIO, separator: str, header_line: int) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = header_line + 1
    try:
        for cells in reader:
            yield line, [_cell(cell) for cell in cells]
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise InvalidTable(path, f"line {line} has a stray or unclosed quotation mark ({error})") from error


def _rows(
    path: Path, records: Iterator[tuple[int, list[str]]], header: list[str], places: dict[str, int]
) -> Iterator[TableRow]:
    for line, cells in records:
        if any(cells[len(header) :]):
            raise InvalidTable(path, f"line {line} has more cells than the header; put quotes round a separator")
        values = {name: cells[index] if index < len(cells) else "" for name, index in places.items()}
        if any(values.values()) and cells != header and cells != [_FENCE]:
            yield TableRow(line, values)


def _cell(text: str) -> str:
    text = text.strip()
    if formula := _TEXT_FORMULA.fullmatch(text):
        return formula[1]
    return text[1:] if text.startswith("'") and _LIKE_A_FORMULA.match(text) else text
