"""A column of dates, in whichever way they are spelt."""

import re
import unicodedata
from collections.abc import Mapping
from datetime import date, datetime, timedelta

from dateutil.parser import ParserError, parse

from kg.errors import OntokeelError

ORDERS = ("dmy", "mdy", "ymd")

_NUMERIC = re.compile(r"(\d{1,2})([-/.])(\d{1,2})\2(\d{4}|\d{2})(?!\d)")
_SERIAL = re.compile(r"[2-6]\d{4}(?:\.\d+)?")
_EXCEL_EPOCH = date(1899, 12, 30)


def read_dates(cells: Mapping[int, str], heading: str, order: str | None) -> dict[int, date | None]:
    """By row. A cell that gives no whole date has None. One cell settles the order of all."""
    plain = {row: unicodedata.normalize("NFKC", cell) for row, cell in cells.items()}
    order = order or _order_of(plain, heading)
    return {row: _date(cell, order) for row, cell in plain.items()}


def _order_of(cells: Mapping[int, str], heading: str) -> str:
    numeric = {row: found for row, cell in cells.items() if (found := _NUMERIC.match(cell))}
    day_first = any(int(each[1]) > 12 or each[2] == "." for each in numeric.values())
    month_first = any(int(each[3]) > 12 for each in numeric.values())
    unclear = [row for row, each in numeric.items() if int(each[1]) != int(each[3])]
    if day_first == month_first and unclear:
        raise OntokeelError(
            f'row {unclear[0]}: "{cells[unclear[0]]}" in the column {heading} could start with the '
            "day or the month. Say which with --date-order dmy or mdy."
        )
    return "dmy" if day_first else "mdy"


def _date(cell: str, order: str) -> date | None:
    if _SERIAL.fullmatch(cell):
        return _EXCEL_EPOCH + timedelta(int(float(cell)))
    cell = re.sub(r"\s*[年月]\s*", "-", cell).replace("日", " ").replace("号", " ")
    is_numeric = bool(_NUMERIC.match(cell))
    try:
        # The parser fills in what is missing, which shows when two defaults give two results.
        one, other = (
            parse(
                cell,
                default=datetime(*default),
                ignoretz=True,
                dayfirst=is_numeric and order == "dmy",
                yearfirst=is_numeric and order == "ymd",
            ).date()
            for default in [(2000, 1, 1), (2004, 3, 3)]
        )
    except (ParserError, OverflowError):
        return None
    return one if one == other else None
