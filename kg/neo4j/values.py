"""Literals as Neo4j's values, and which of those cannot be told from their value alone."""

import math
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import date, datetime
from typing import Any

import pyoxigraph as ox

from kg.vocabulary import PREFIXES, XSD, local_name

_INTEGER = re.compile(r"(?i)(unsigned)?(int|long|short|byte)|\w*integer")
_TAGGED = re.compile(r"@[A-Za-z][A-Za-z0-9-]*$")
_TRUTH = {"true": True, "1": True, "false": False, "0": False}
_READERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("double", "float", "decimal"), float),
    **{"boolean": _TRUTH.__getitem__, "date": date.fromisoformat},
    "dateTime": datetime.fromisoformat,
}
_DATATYPES = {
    **{"long": XSD.integer, "double": XSD.double, "boolean": XSD.boolean, "date": XSD.date},
    **dict.fromkeys(("datetime", "localdatetime"), XSD.dateTime),
}


def kind_of(literal: ox.Literal) -> str:
    """Neo4j's name for the type that holds it."""
    match _native(literal):
        case bool():
            return "boolean"
        case int():
            return "long"
        case float():
            return "double"
        case datetime(tzinfo=zone):
            return "datetime" if zone else "localdatetime"
        case date():
            return "date"
    return "string"


def common_kind(kinds: Collection[str]) -> str:
    """An array holds values of one type."""
    if set(kinds) == {"long", "double"}:
        return "double"
    return next(iter(kinds)) if len(kinds) == 1 else "string"


def value_of(literal: ox.Literal, kind: str) -> Any:
    if kind != "string":
        return float(literal.value) if kind == "double" else _native(literal)
    if literal.language:
        return f"{literal.value}@{literal.language}"
    is_plain = literal.datatype == XSD.string
    return literal.value if is_plain else f"{literal.value}^^{literal.datatype.value}"


def is_reversible(literal: ox.Literal, kind: str) -> bool:
    """Whether its value, written in the usual way, gives the literal back."""
    if kind != "string":
        return literal == ox.Literal(as_text(value_of(literal, kind)), datatype=_DATATYPES[kind])
    is_plain = literal.datatype == XSD.string and literal.value != ""
    return bool(literal.language) or (is_plain and not _TAGGED.search(literal.value))


def as_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return value.isoformat() if isinstance(value, date) else str(value)


def _native(literal: ox.Literal) -> Any:
    """None for what Neo4j has no type, or no room, for."""
    if not literal.datatype.value.startswith(PREFIXES["xsd"]):
        return None
    name = local_name(literal.datatype.value)
    with suppress(KeyError, ValueError):
        value = (int if _INTEGER.fullmatch(name) else _READERS[name])(literal.value)
        if isinstance(value, float):
            return value if math.isfinite(value) else None
        return value if not isinstance(value, int) or abs(value) < 2**63 else None
    return None
