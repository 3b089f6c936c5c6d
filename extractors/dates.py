"""A column of dates, in whichever way they are spelt."""

import re
import unicodedata
from collections.abc import Mapping
from datetime import date, datetime, timedelta

from dateutil.parser import ParserError, parse

from kg.errors import OntokeelError

ORDERS = ("dmy", "mdy", "ymd")

_NUMERIC = re.compile(r"(?<![\d/.:-])(\d{1,2})([-/.])(\d{1,2})\2(\d{4}|\d{1,2})(?!\d)")
_FIRST = {"dmy": "day", "mdy": "month", "ymd": "year"}
_RUN_TOGETHER = re.compile(r"^(?!(?:19|20)\d\d(?:0\d|1[0-2])\d\d$)(\d\d)(\d\d)((?:19|20)?\d\d)$")
_YEARS_AHEAD = 20
_SERIAL = re.compile(r"[2-6]\d{4}(?:\.\d+)?")
_EXCEL_EPOCH = date(1899, 12, 30)


def read_dates(cells: Mapping[int, str], heading: str, order: str | None) -> dict[int, date | None]:
    """By row. A cell that gives no whole date has None. One cell settles the order of all."""
    plain = {row: _plain(cell) for row, cell in cells.items()}
    # Beside dates in figures, the order is theirs, and 15-Mar-24 is as English has it.
    is_year_first = order == "ymd" and not any(map(_NUMERIC.search, plain.values()))
    order = order or _order_of(plain, heading)
    return {row: _date(cell, order, is_year_first) for row, cell in plain.items()}


def _plain(cell: str) -> str:
    """With one sign, and no space, between the parts of a date in figures."""
    cell = re.sub(r"(?<=\d) *([-/.]) *(?=\d)", r"\1", unicodedata.normalize("NFKC", cell))
    cell = re.sub(_RUN_TOGETHER, r"\1-\2-\3", cell)
    return re.sub(r"^(\d\d?),? +(\d\d?),? +(?=\d\d)", r"\1-\2-", cell)


def _order_of(cells: Mapping[int, str], heading: str) -> str:
    numeric = {row: found for row, cell in cells.items() if (found := _NUMERIC.search(cell))}
    has_dots = any(each[2] == "." for each in numeric.values())
    misfits = {
        # Those who put the month first seldom write dots.
        order: (
            sum(not _fits(each, order) for each in numeric.values()),
            has_dots and order == "mdy",
        )
        for order in ORDERS
    }
    orders = [order for order in ORDERS if misfits[order] == min(misfits.values())]
    for row in numeric:
        if len({_date(cells[row], order) for order in orders}) > 1:
            raise OntokeelError(
                f'row {row}: "{cells[row]}" in the column {heading} could start with the '
                f"{' or the '.join(_FIRST[order] for order in orders)}. "
                f"Say which with --date-order {' or '.join(orders)}."
            )
    return orders[0]


def _fits(found: re.Match[str], order: str) -> bool:
    parts = dict(zip(order, (found[1], found[3], found[4]), strict=True))
    return len(parts["y"]) > 1 and 1 <= int(parts["m"]) <= 12 and 1 <= int(parts["d"]) <= 31


def _date(cell: str, order: str, is_year_first: bool = False) -> date | None:
    if _SERIAL.fullmatch(cell):
        return _EXCEL_EPOCH + timedelta(int(float(cell)))
    cell = re.sub(r"^(?=\d\d\s*年)", "20", cell)
    cell = re.sub(r"\s*[年月]\s*", "-", cell).replace("日", " ").replace("号", " ")
    found = _NUMERIC.search(cell)
    if found and not _fits(found, order):
        return None
    is_numeric = bool(found)
    try:
        # The parser fills in what is missing, which shows when two defaults give two results.
        one, other = (
            parse(
                cell,
                default=datetime(*default),
                ignoretz=True,
                dayfirst=is_numeric and order == "dmy",
                yearfirst=order == "ymd" if is_numeric else is_year_first,
            ).date()
            for default in [(2000, 1, 1), (2004, 3, 3)]
        )
    except (ParserError, OverflowError):
        return None
    # "30" may be a due date, but "68" is 1968.
    if one.year > date.today().year + _YEARS_AHEAD and str(one.year) not in cell and one == other:
        return one.replace(year=one.year - 100)
    return one if one == other else None
