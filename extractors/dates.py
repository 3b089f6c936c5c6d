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
_UNHEARD_OF = ("mdy", ".")
_SERIAL = re.compile(r"[2-6]\d{4}(?:\.\d+)?")
_EXCEL_EPOCH = date(1899, 12, 30)


def read_dates(cells: Mapping[int, str], heading: str, order: str | None) -> dict[int, date | None]:
    """By row. A cell that gives no whole date has None. One cell settles the order of all."""
    plain = {row: _plain(cell) for row, cell in cells.items()}
    order = order or _order_of(plain, heading)
    return {row: _date(cell, order) for row, cell in plain.items()}


def _plain(cell: str) -> str:
    """With one sign, and no space, between the parts of a date in figures."""
    cell = re.sub(r"(?<=\d) *([-/.]) *(?=\d)", r"\1", unicodedata.normalize("NFKC", cell))
    cell = re.sub(r"^(\d\d)(\d\d)(\d\d|(?<!^19..)(?<!^20..)(?:19|20)\d\d)$", r"\1-\2-\3", cell)
    return re.sub(r"^(\d\d?),? +(\d\d?),? +(?=\d\d)", r"\1-\2-", cell)


def _order_of(cells: Mapping[int, str], heading: str) -> str:
    numeric = {row: found for row, cell in cells.items() if (found := _NUMERIC.search(cell))}
    misfits = {
        order: sum(
            not _fits(each, order) or (order, each[2]) == _UNHEARD_OF for each in numeric.values()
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


def _date(cell: str, order: str) -> date | None:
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
                yearfirst=order == "ymd" and cell[:1].isdigit(),
            ).date()
            for default in [(2000, 1, 1), (2004, 3, 3)]
        )
    except (ParserError, OverflowError):
        return None
    # A record is of the past, so "68" is 1968.
    if one.year > date.today().year + 1 and str(one.year) not in cell and one == other:
        return one.replace(year=one.year - 100)
    return one if one == other else None
