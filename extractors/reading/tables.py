"""CSV, Excel and JSON lines as tables of text, however people and spreadsheets save them."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from itertools import islice
from pathlib import Path
from typing import Any

from extractors.reading.archives import check_unpacked_size
from kg.errors import OntokeelError
from kg.text_files import read_text

_SEPARATORS = ",;\t|"
_DEEPEST_HEADER = 30
_Rows = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class Table:
    sheet: str | None
    headings: list[str]
    rows: _Rows
    """Those that are not empty, each with its number as a spreadsheet or an editor shows it."""
    above: int = 0
    """A row's page is its number plus this, so that pages run on through the sheets."""

    def overflow(self, number: int, cells: Sequence[str]) -> str | None:
        if any(map(str.strip, cells[len(self.headings) :])):
            return f"row {number} has more cells than the header. Quote its text."
        return None

    def column(self, index: int) -> list[str]:
        return [cells[index] for _, cells in self.rows if cells[index:] and cells[index].strip()]


def read_tables(path: Path, known: Sequence[str]) -> list[Table]:
    """Those that have records.

    A row with one of the `known` headings is the header, else the first that is a full one.
    """
    ending = path.suffix.lower()
    if ending in (".jsonl", ".ndjson"):
        return [table] if (table := _json_table(path)).rows else []
    sheets = {None: _delimited(path)} if ending in (".csv", ".tsv") else _sheets(path)
    filled = {name: [r for r in rows if any(map(str.strip, r[1]))] for name, rows in sheets.items()}
    filled = {name: rows for name, rows in filled.items() if rows}
    tables, above = [], 0
    for name, rows in filled.items():
        if (table := _table(name if len(filled) > 1 else None, rows, known)).rows:
            tables.append(replace(table, above=above))
            above += table.rows[-1][0]
    return tables


def heading_key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def _table(sheet: str | None, rows: _Rows, known: Sequence[str]) -> Table:
    keys, top = set(map(heading_key, known)), rows[:_DEEPEST_HEADER]
    widths = [sum(bool(cell.strip()) for cell in cells) for _, cells in top]
    is_named = [
        any(heading_key(c) in keys and not c.endswith((":", "：")) for c in r) for _, r in top
    ]
    # A data frame's index has no heading.
    widths = [n + (is_named[at] and n > 1 and not top[at][1][0]) for at, n in enumerate(widths)]
    # A title is narrower than the header, and a record with a cell like a heading is no wider.
    named = (at for at, n in enumerate(widths) if is_named[at] and n > max(widths[:at], default=0))
    start = max(named, default=None)
    if start is None:
        full = [at for at, width in enumerate(widths) if width > 0.6 * max(widths)]
        start = next((at for at in full if not top[at][1][0].endswith((":", "："))), full[0])
    header = rows[start][1]
    seen: Counter[str] = Counter()
    headings = []
    for number, cell in enumerate(header, 1):
        seen[heading := " ".join(cell.split()) or f"column {number}"] += 1
        headings.append(heading if seen[heading] == 1 else f"{heading} {seen[heading]}")
    # Files that were joined repeat their header.
    return Table(sheet, headings, [row for row in rows[start + 1 :] if row[1] != header])


def _delimited(path: Path) -> _Rows:
    text = read_text(path)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    if stated := re.match(r"sep=(.)\r?\n", text):
        separator, text = stated[1], text[stated.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda each: _regularity(text, each))
    reader = _reader(text, separator, strict=True)
    rows: _Rows = []
    try:
        for number, cells in enumerate(reader, 1):
            rows.append((number, cells))
    except csv.Error as error:
        raise OntokeelError(
            f"{path}: row {len(rows) + 1} is not well-formed CSV: {error}. Is a quote left open?"
        ) from error
    return rows


def _regularity(text: str, separator: str) -> float:
    """The share of the first rows that this parts into the same number of cells, two or more.

    A table of one column fits the comma, as a spreadsheet quotes the commas in its text.
    """
    rows = [cells for cells in islice(_reader(text, separator, strict=False), 200) if any(cells)]
    widths = Counter(len(cells) for cells in rows if cells[1:])
    share = max(widths.values(), default=0) / max(len(rows), 1)
    return share if share > 0.5 else 0


def _reader(text: str, separator: str, strict: bool) -> Iterator[list[str]]:
    source = io.StringIO(text, newline="")
    return csv.reader(source, delimiter=separator, skipinitialspace=True, strict=strict)


def _sheets(path: Path) -> dict[str | None, _Rows]:
    from python_calamine import CalamineError, CalamineWorkbook

    check_unpacked_size(path)
    tells_merged = path.suffix.lower() != ".ods"
    try:
        with CalamineWorkbook.from_path(path) as workbook:
            return {
                name: _unmerged(sheet.to_python(skip_empty_area=False), sheet.merged_cell_ranges)
                for name in workbook.sheet_names
                if (sheet := workbook.get_sheet_by_name(name, load_merged_cells=tells_merged))
            }
    except CalamineError as error:
        raise OntokeelError(
            f"{path}: it is damaged, encrypted or no workbook ({error}). Save it again as .xlsx."
        ) from error


def _unmerged(grid: list[list[Any]], merged: Iterable[Any] | None) -> _Rows:
    """A cell that is merged down a column, such as a date, holds for each of its rows."""
    for (top, left), (bottom, _) in merged or ():
        for cells in grid[top + 1 : bottom + 1]:
            if left < len(cells) and any(cells):
                cells[left] = grid[top][left]
    return [(number, list(map(_as_text, cells))) for number, cells in enumerate(grid, 1)]


def _json_table(path: Path) -> Table:
    records = []
    # Only a line feed ends a line: JSON text may hold the other line separators.
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            records += [(number, dict(json.loads(line).items()))] if line.strip() else []
        except (ValueError, AttributeError, RecursionError) as error:
            raise OntokeelError(f"{path}:{number}: this is not one JSON object.") from error
    headings = list(dict.fromkeys(key for _, record in records for key in record))
    rows = [(n, [_as_text(record.get(key)) for key in headings]) for n, record in records]
    return Table(None, headings, rows)


def _as_text(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False)
    text = value.isoformat() if isinstance(value, date) else "" if value is None else str(value)
    # JSON can spell half of a surrogate pair, which no store can hold.
    return text.encode(errors="replace").decode()
