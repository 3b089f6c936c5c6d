"""pySHACL's results as ours: the same on every run, and with the broken rule in words."""

from collections.abc import Iterable
from typing import Any

from rdflib import RDF, SH, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from kg import names
from kg.facts import Result
from kg.owl import Naming
from kg.terms import as_text
from kg.vocabulary import local_name

_DEMANDS = {
    "class": "must be of the type {}",
    "datatype": "must be a valid {}",
    "nodeKind": "must be of the kind {}",
    "minCount": "needs at least {} value(s)",
    "maxCount": "has at most {} value(s)",
    "minExclusive": "must be above {}",
    "minInclusive": "must be at least {}",
    "maxExclusive": "must be below {}",
    "maxInclusive": "must be at most {}",
    "minLength": "must have at least {} characters",
    "maxLength": "must have at most {} characters",
    "pattern": "must match the pattern {}",
    "languageIn": "must be in one of the languages {}",
    "uniqueLang": "has at most one value in each language",
    "equals": "must have the same values as {}",
    "disjoint": "must share no value with {}",
    "lessThan": "must be less than {}",
    "lessThanOrEquals": "must be no more than {}",
    "not": "must not fit {}",
    "and": "must fit all of: {}",
    "or": "must fit one of: {}",
    "xone": "must fit exactly one of: {}",
    "node": "must fit {}",
    "qualifiedMinCount": "needs at least {} value(s) of the required kind",
    "qualifiedMaxCount": "has at most {} value(s) of the limited kind",
    "closed": "is not allowed here",
    "hasValue": "must have the value {}",
    "in": "must be one of: {}",
}
_PATHS = {
    SH.inversePath: "^{}",
    SH.zeroOrMorePath: "{}*",
    SH.oneOrMorePath: "{}+",
    SH.zeroOrOnePath: "{}?",
    SH.alternativePath: "{}",
}


class Wording:
    def __init__(self, shapes: Graph, name: Naming) -> None:
        self._shapes, self._name = shapes, name

    def result(self, node: Node, triples: Iterable[tuple[Node, Node, Any]]) -> Result:
        said: dict[Node, Any] = {}
        messages = set()
        for subject, predicate, value in triples:
            if subject == node and predicate == SH.resultMessage:
                messages.add(value)
            elif subject == node:
                said[predicate] = value[1] if isinstance(value, tuple) else value
        shape, path = said[SH.sourceShape], said.get(SH.resultPath)
        component = said[SH.sourceConstraintComponent]
        parameter = _lowered(local_name(component).removesuffix("ConstraintComponent"))
        # pySHACL's stock messages hold blank nodes and sets, which differ from run to run.
        if parameter in _DEMANDS and (shape, SH.message, None) not in self._shapes:
            messages.clear()
        words = names.preferred((getattr(each, "language", None), str(each)) for each in messages)
        return Result(
            focus=as_text(said[SH.focusNode]),
            path="" if path is None else self._turtle(path),
            value=as_text(said.get(SH.value)),
            severity=as_text(said[SH.resultSeverity]),
            constraint=as_text(component),
            shape=as_text(shape),
            message=words or self._rule(shape, path, parameter),
            messages=", ".join(sorted(map(as_text, messages))),
            query=as_text(said.get(SH.sourceConstraint)),
        )

    def _rule(self, shape: Node, path: Node | None, parameter: str) -> str:
        who = "It" if path is None else f"Its '{self._path(path)}'"
        if parameter not in _DEMANDS:
            return f"{who} breaks {self._described(shape, deep=False)}."
        return f"{who} {self._demand(shape, parameter)}."

    def _demand(self, shape: Node, parameter: str, deep: bool = True) -> str:
        values = self._shapes.objects(shape, SH[parameter])
        return _DEMANDS[parameter].format(
            " and ".join(sorted(self._described(v, deep) for v in values))
        )

    def _described(self, value: Node, deep: bool) -> str:
        if isinstance(value, Literal):
            return str(value)
        if (value, RDF.first, None) in self._shapes:
            return ", ".join(self._described(each, deep) for each in self._shapes.items(value))
        if isinstance(value, URIRef):
            return f"'{local_name(value) if value.startswith(str(SH)) else self._name(value)}'"
        own = [each for each in _DEMANDS if deep and (value, SH[each], None) in self._shapes]
        demands = " and ".join(self._demand(value, each, deep=False) for each in own)
        return f"[{demands}]" if demands else "a shape without a name"

    def _path(self, path: Node, joint: str = " / ") -> str:
        if not isinstance(path, BNode):
            return self._name(path)
        if (path, RDF.first, None) in self._shapes:
            return f"({joint.join(map(self._path, self._shapes.items(path)))})"
        kind, inner = step_of(path, self._shapes)
        return _PATHS[kind].format(
            self._path(inner, " | " if kind == SH.alternativePath else " / ")
        )

    def _turtle(self, path: Node) -> str:
        if not isinstance(path, BNode):
            return as_text(path)
        if (path, RDF.first, None) in self._shapes:
            return f"( {' '.join(map(self._turtle, self._shapes.items(path)))} )"
        kind, inner = step_of(path, self._shapes)
        return f"[ {as_text(kind)} {self._turtle(inner)} ]"


def step_of(path: Node, shapes: Graph) -> tuple[URIRef, Node]:
    """What kind of path it is, and the path or the list within it."""
    return next((kind, inner) for kind in _PATHS for inner in shapes.objects(path, kind))


def _lowered(name: str) -> str:
    return name[:1].lower() + name[1:]
