"""Tables of records: a row is a page of its own, and its other cells stay with it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from extractors.reading.blocks import MARKER, Block, Origin
from extractors.reading.document import Content, Row
from extractors.reading.tables import Table, heading_key, read_tables
from extractors.rules.english import FUNCTION_WORDS
from kg.errors import OntokeelError, did_you_mean
from kg.scripts import HAN

_PLAINLY_TEXT = ("text", "narrative", "文本", "正文")
_LIKELY_TEXT = (
    *("description", "discrepancy", "defect", "problem", "report", "remarks", "rule"),
    *("描述", "故障描述", "故障现象", "故障", "内容", "条文"),
)
_FURTHER_TEXT = (
    *("actiontaken", "correctiveaction", "rectification", "rootcause"),
    *("处理措施", "纠正措施", "排故措施", "故障原因"),
)
_WORD = re.compile(rf"[{HAN}]{{1,2}}|[A-Za-z]{{2,}}")
_WORDS_OF_PROSE = 4
_LINE_BREAK = re.compile(r"(?<![,，、])(?:\r\n|\n|\r)+(?![a-z\r\n])")


def read_records(path: Path, text_columns: Sequence[str]) -> Content:
    tables = read_tables(path, text_columns or (*_PLAINLY_TEXT, *_LIKELY_TEXT))
    rows: dict[int, Row] = {}
    unread: dict[int, str] = {}
    errors = []
    for table in tables:
        try:
            chosen = _named(table, text_columns) if text_columns else _text_columns(table)
        except OntokeelError as error:
            errors.append(f"{f'sheet {table.sheet}: ' if table.sheet else ''}{error}")
            unread[table.above + 1] = errors[-1]
            continue
        for number, cells in table.rows:
            row, overflow = _row(table, number, cells, chosen), table.overflow(number, cells)
            if row.text and not overflow:
                rows[table.above + number] = row
            else:
                unread[table.above + number] = overflow or f"row {number} has no text."
    if errors and not rows:
        raise OntokeelError(f"{path}: {errors[0]}")
    blocks = [block for page, row in rows.items() for block in _blocks(row.text, page)]
    return Content(blocks, len(rows), rows=rows, unread_pages=unread)


def _named(table: Table, wanted: Sequence[str]) -> list[int]:
    keys = list(map(heading_key, table.headings))
    wanted = [
        part for name in wanted for part in ([name] if heading_key(name) in keys else _parts(name))
    ]
    for name in (name for name in wanted if heading_key(name) not in keys):
        raise OntokeelError(
            f"there is no column {name}. The columns are: {', '.join(table.headings)}."
            f"{did_you_mean(name, table.headings)}"
        )
    return [keys.index(heading_key(name)) for name in wanted]


def _parts(names: str) -> list[str]:
    return [name.strip() for name in re.split("[,，]", names)]


def _text_columns(table: Table) -> list[int]:
    filled = [index for index in range(len(table.headings)) if table.column(index)]

    def headed(names: Sequence[str]) -> list[int]:
        return [index for index in filled if heading_key(table.headings[index]) in names]

    prose = [
        index
        for index in filled
        if fmean(len(_WORD.findall(cell)) for cell in table.column(index)[:1000]) >= _WORDS_OF_PROSE
    ]
    candidates = headed(_PLAINLY_TEXT) or sorted({*prose, *headed(_LIKELY_TEXT)}) or filled
    further = headed(_FURTHER_TEXT)
    candidates = [each for each in candidates if each not in further] or candidates
    if len(candidates) != 1:
        listed = ", ".join(table.headings[index] for index in candidates)
        raise OntokeelError(
            f"it is not clear which column holds the text. The candidates are: {listed}. "
            "Name one, or several with commas, as the text column (--text-column)."
        )
    heading = table.headings[candidates[0]]
    words = len(_WORD.findall(heading))
    if words > 2 * _WORDS_OF_PROSE - 2 or (words > 2 and heading.endswith((".", "。"))):
        raise OntokeelError("its first row reads as a record. Put a row of headings above it.")
    return list(dict.fromkeys([*candidates, *further]))


def _row(table: Table, number: int, cells: Sequence[str], chosen: Sequence[int]) -> Row:
    text = "\n\n".join(cells[index] for index in chosen if cells[index:] and cells[index].strip())
    others = {
        heading: cell.strip()
        for index, (heading, cell) in enumerate(zip(table.headings, cells, strict=False))
        if index not in chosen and cell.strip()
    }
    return Row(number, table.sheet, text, others)


def _blocks(text: str, page: int) -> Iterator[Block]:
    """A line break in a cell ends a paragraph, unless the words run on."""
    breaks = [each for each in _LINE_BREAK.finditer(text) if not _is_wrapped(text, each)]
    breaks += re.finditer("\n\n", text)
    starts = sorted({0, *(each.end() for each in breaks), len(text)})
    for start, end in pairwise(starts):
        start += len(text[start:end]) - len(text[start:end].lstrip())
        marker = MARKER.match(text, start, end)
        start = marker.end() if marker else start
        if words := text[start:end].rstrip():
            yield Block("item" if marker else "paragraph", words, 0, (Origin(0, page, start),))


def _is_wrapped(text: str, line_break: re.Match[str]) -> bool:
    """In capitals and in Chinese, only a full line or its last word shows that it runs on."""
    line = re.split("[\r\n]", text[max(line_break.start() - 500, 0) : line_break.start()])[
        -1
    ].strip()
    following = text[line_break.end() : line_break.end() + 500]
    if not line[-1:].isalnum() or MARKER.match(following) or re.match("[A-Z][a-z]", following):
        return False
    if line.split()[-1].lower() in FUNCTION_WORDS - {"off", "on", "out", "up"}:
        return True
    lines = text[max(line_break.start() - 500, 0) : line_break.end() + 500].splitlines()
    is_prose = any(re.search(r"[.。，]\s?\w", each) for each in lines) and len(lines) > 2
    return is_prose and len(line) >= 0.75 * max(map(len, lines))
