"""How XML Schema spells its values, for the datatypes on which rdflib is too lenient."""

import re

import pyoxigraph as ox

from kg.vocabulary import PREFIXES

_DECIMAL = r"[+-]?(\d+\.?\d*|\.\d+)"
_ZONE = r"(Z|[+-]\d\d:\d\d)"
_YEAR = r"-?\d{4,}"
_MONTH = rf"{_YEAR}-(0[1-9]|1[0-2])"
_DATE = rf"{_MONTH}-\d\d"
_TIME = r"\d\d:\d\d:\d\d(\.\d+)?"
_INTEGERS = (
    "integer long int short byte unsignedLong unsignedInt unsignedShort unsignedByte "
    "positiveInteger nonPositiveInteger negativeInteger nonNegativeInteger"
)
_FORMS = {
    PREFIXES["xsd"] + name: re.compile(form, re.ASCII)
    for names, form in {
        _INTEGERS: r"[+-]?\d+",
        "decimal": _DECIMAL,
        "double float": rf"{_DECIMAL}([eE][+-]?\d+)?|[+-]?INF|NaN",
        "gYear": f"{_YEAR}{_ZONE}?",
        "gYearMonth": f"{_MONTH}{_ZONE}?",
        "date": f"{_DATE}{_ZONE}?",
        "time": f"{_TIME}{_ZONE}?",
        "dateTime": f"{_DATE}T{_TIME}{_ZONE}?",
        "dateTimeStamp": f"{_DATE}T{_TIME}{_ZONE}",
        "token": r"(\S+( \S+)*)?",
        "normalizedString": r"[^\t\r\n]*",
    }.items()
    for name in names.split()
}


def is_well_spelt(literal: ox.Literal) -> bool:
    form = _FORMS.get(literal.datatype.value)
    return form is None or form.fullmatch(literal.value) is not None
