"""Turtle for people to read: terms in a fixed order, and nested as they were built."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rdflib import RDF, XSD, Literal, URIRef
from rdflib.term import Node

from kg.spelling import short
from kg.terms import from_rdflib
from kg.vocabulary import PREFIXES

_PLAIN_NAME = re.compile(r"[^\W\d][\w-]*:\w[\w-]*|:\w[\w-]*")
_BARE = re.compile(r"-?[0-9]+|true|false")


class Turtle:
    def __init__(self, prefixes: Mapping[str, str]) -> None:
        self._prefixes, self._used = PREFIXES | dict(prefixes), set[str]()
        self._blocks: list[str] = []

    def comment(self, lines: Iterable[str]) -> None:
        self._blocks.append("".join(f"# {' '.join(line.split())}\n" for line in lines))

    def add(self, subject: URIRef, said: Mapping[URIRef, Any]) -> None:
        """A value is a term, a tuple of several, a list for an RDF list, or a nested mapping."""
        pairs = self._pairs(said, " ;\n    ")
        self._blocks.append(f"{self._term(subject)} {pairs} .\n")

    def __str__(self) -> str:
        header = (f"@prefix {name}: <{self._prefixes[name]}> .\n" for name in sorted(self._used))
        return "\n".join(["".join(header), *self._blocks])

    def _pairs(self, said: Mapping[URIRef, Any], joint: str) -> str:
        return joint.join(
            f"{'a' if predicate == RDF.type else self._term(predicate)} {self._value(value)}"
            for predicate, value in said.items()
            if value is not None and value != ()
        )

    def _value(self, value: Node | Sequence[Any] | Mapping[URIRef, Any]) -> str:
        if isinstance(value, Node):
            return self._term(value)
        if isinstance(value, Mapping):
            return f"[ {self._pairs(value, ' ; ')} ]"
        parts = list(map(self._value, value))
        return ", ".join(parts) if isinstance(value, tuple) else f"( {' '.join(parts)} )"

    def _term(self, term: Node) -> str:
        if isinstance(term, URIRef) and _PLAIN_NAME.fullmatch(name := short(term, self._prefixes)):
            self._used.add(name.partition(":")[0])
            return name
        is_bare = isinstance(term, Literal) and term.datatype in (XSD.integer, XSD.boolean)
        return str(term if is_bare and _BARE.fullmatch(str(term)) else from_rdflib(term))
