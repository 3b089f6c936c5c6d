"""Typed literals as they were written.

The store keeps only a typed literal's value: `"07"^^xsd:int` comes back as the integer 7. The
ledger keeps the spelling too, so that validation and export see what the user loaded.
"""

from typing import Any

import pyoxigraph as ox

from kg.draft import Draft
from kg.vocabulary import LEDGER, XSD


def is_rewritten(term: Any) -> bool:
    return isinstance(term, ox.Literal) and not term.language and term.datatype != XSD.string


def written_form(literal: ox.Literal) -> ox.Literal:
    return ox.Literal(f"{literal.datatype.value} {literal.value}")


def written_literals(draft: Draft, subject: Any, predicate: Any) -> list[ox.Literal]:
    forms = (form.value.split(" ", 1) for form in draft.objects(subject, predicate, LEDGER))
    return [ox.Literal(text, datatype=ox.NamedNode(datatype)) for datatype, text in forms]


def to_fields(term: ox.NamedNode | ox.Literal) -> str | list[str | None]:
    """A term for a JSON record, in which it keeps its spelling."""
    if isinstance(term, ox.NamedNode):
        return term.value
    return [term.value, term.language, term.datatype.value]


def from_fields(fields: Any) -> ox.NamedNode | ox.Literal:
    if isinstance(fields, str):
        return ox.NamedNode(fields)
    text, language, datatype = fields
    return ox.Literal(text, language=language, datatype=ox.NamedNode(datatype))
