"""Finding, a set at a time, the few focus nodes that may break a shape.

pySHACL then validates just those, so each result is its own. The sieve may hold back a node that
conforms. It must never let one through that does not.
"""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain
from typing import Any

import pyoxigraph as ox
from pyshacl.pytypes import SHACLExecutor
from pyshacl.shapes_graph import ShapesGraph
from rdflib import RDF, SH, XSD, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from kg.reach import reachable
from kg.shape_results import step_of
from kg.shapes import Shape
from kg.sparql_sieve import selected_by
from kg.terms import from_rdflib, to_rdflib
from kg.triples import Links, Triples

_Nodes = set[Any]
_INERT = frozenset(
    SH[name]
    for name in (
        "name description message severity order group defaultValue deactivated path flags "
        "targetClass targetNode targetSubjectsOf targetObjectsOf ignoredProperties "
        "qualifiedValueShape qualifiedValueShapesDisjoint declare prefixes"
    ).split()
)
_ON_THE_VALUE = frozenset(
    SH[name]
    for name in (
        "datatype minInclusive maxInclusive minExclusive maxExclusive minLength maxLength "
        "pattern languageIn"
    ).split()
)
"""pySHACL judges these, once for each distinct value."""
_KINDS = {"IRI": ox.NamedNode, "BlankNode": ox.BlankNode, "Literal": ox.Literal}
_DEEPEST = 6
"""Past this, pySHACL's own rules on recursion and depth decide."""


class _UnsureError(Exception):
    """Under a negation, or where it is counted, a node can be neither held back nor let through."""


class Sieve:
    def __init__(self, shapes: Graph, data: Triples) -> None:
        self._shapes, self._data, self._instances = shapes, data, cache(data.instances)
        # A constraint component of the user's may take any property for its parameter.
        self._is_blind = (None, SH.parameter, None) in shapes

    def focus_nodes(self, shape: Shape) -> _Nodes:
        return set(map(from_rdflib, shape.nodes)).union(
            *(self._instances(from_rdflib(kind)) for kind in shape.classes),
            *(self._data.forward(from_rdflib(each)) for each in shape.subjects_of),
            *(self._data.backward(from_rdflib(each)) for each in shape.objects_of),
        )

    def suspects(self, shape: Shape, nodes: _Nodes) -> _Nodes:
        try:
            return nodes if self._is_blind else self._failing(shape.engine.node, nodes, False, ())
        except _UnsureError:
            return nodes

    def _failing(
        self, shape: Node, nodes: _Nodes, exactly: bool, within: tuple[Node, ...]
    ) -> _Nodes:
        if not nodes or self._shapes.value(shape, SH.deactivated) == Literal(True):
            return set()
        if shape in within or len(within) > _DEEPEST:
            raise _UnsureError
        path = self._shapes.value(shape, SH.path)
        links = None if path is None else self._followed(path, nodes)
        values = nodes if links is None else set(chain.from_iterable(links.values()))

        def failing(inner: Node, some: _Nodes, must_be_exact: bool = False) -> _Nodes:
            return self._failing(inner, some, exactly or must_be_exact, (*within, shape))

        found: _Nodes = set()
        for parameter, argument in self._shapes.predicate_objects(shape):
            if parameter in _INERT or not str(parameter).startswith(str(SH)):
                continue
            if (bad := self._bad_values(shape, parameter, argument, values, failing)) is not None:
                found |= bad if links is None else _having(links, bad)
                continue
            own = {node: [node] for node in nodes} if links is None else links
            if (bad := self._bad_sets(shape, parameter, argument, nodes, own, failing)) is not None:
                found |= bad
            elif exactly:
                raise _UnsureError
            else:
                found |= self._doubtful(parameter, argument, nodes, own)
        return found

    def _bad_values(
        self, shape: Node, parameter: Node, argument: Node, values: _Nodes, failing: Any
    ) -> _Nodes | None:
        """For the constraints that each value meets or breaks by itself."""
        if parameter == SH["class"]:
            literals = {each for each in values if type(each) is ox.Literal}
            return (values - self._instances(from_rdflib(argument))) | literals
        if parameter == SH.nodeKind:
            kinds = tuple(kind for name, kind in _KINDS.items() if name in str(argument))
            return {each for each in values if not isinstance(each, kinds)}
        if parameter == SH["in"]:
            return values - set(map(from_rdflib, self._shapes.items(argument)))
        if parameter in _ON_THE_VALUE:
            return self._judged(shape, parameter, argument, values)
        if parameter in (SH.node, SH.property):
            return set(failing(argument, values))
        if parameter == SH["not"]:
            return values - set(failing(argument, values, True))
        members = self._shapes.items(argument)
        if parameter == SH["and"]:
            return set().union(*(failing(each, values) for each in members))
        if parameter == SH["or"]:
            for each in members:
                values = failing(each, values)
            return values
        if parameter == SH.xone:
            failures = [failing(each, values, True) for each in members]
            return {value for value in values if sum(value not in f for f in failures) != 1}
        return None

    def _bad_sets(
        self, shape: Node, parameter: Node, argument: Any, nodes: _Nodes, links: Links, failing: Any
    ) -> _Nodes | None:
        """For the constraints on all the values of a node together."""
        if parameter in (SH.qualifiedMinCount, SH.qualifiedMaxCount):
            inner = self._shapes.value(shape, SH.qualifiedValueShape)
            if inner is None or (shape, SH.qualifiedValueShapesDisjoint, None) in self._shapes:
                return None
            others = failing(inner, set(chain.from_iterable(links.values())), True)
            links = {node: [v for v in values if v not in others] for node, values in links.items()}
        if parameter in (SH.minCount, SH.qualifiedMinCount):
            return {node for node in nodes if len(set(links.get(node, ()))) < int(argument)}
        if parameter in (SH.maxCount, SH.qualifiedMaxCount):
            most = int(argument)
            return {node for node, v in links.items() if len(v) > most and len(set(v)) > most}
        term = from_rdflib(argument)
        if parameter == SH.hasValue:
            return {node for node in nodes if term not in links.get(node, ())}
        other = self._data.forward(term)
        if parameter == SH.disjoint:
            both = links.keys() & other.keys()
            return {node for node in both if not set(links[node]).isdisjoint(other[node])}
        if parameter == SH.equals:
            return {n for n in nodes if set(links.get(n, ())) != set(other.get(n, ()))}
        return None

    def _doubtful(self, parameter: Node, argument: Node, nodes: _Nodes, links: Links) -> _Nodes:
        if parameter == SH.uniqueLang:
            return {node for node, values in links.items() if _repeats_a_language(values)}
        if parameter in (SH.lessThan, SH.lessThanOrEquals):
            return links.keys() & self._data.forward(from_rdflib(argument)).keys()
        selected = (
            selected_by(argument, self._shapes, self._data) if parameter == SH.sparql else None
        )
        return nodes if selected is None else nodes & selected

    def _judged(self, shape: Node, parameter: Node, argument: Node, values: _Nodes) -> _Nodes:
        others: _Nodes = set()
        if parameter == SH.datatype and str(argument).startswith(str(XSD)):
            wanted = from_rdflib(argument)
            others = {each for each in values if getattr(each, "datatype", None) != wanted}
            values = set() if argument == XSD.string else values - others
        if not values:
            return others
        alone, node = Graph(bind_namespaces="none"), BNode()
        alone.add((node, RDF.type, SH.NodeShape)).add((node, parameter, argument))
        alone += ((node, SH.flags, each) for each in self._shapes.objects(shape, SH.flags))
        alone += self._shapes.cbd(argument) if parameter == SH.languageIn else ()
        [engine] = ShapesGraph(alone).shapes
        _, reports = engine.validate(SHACLExecutor(), Graph(), focus=list(map(to_rdflib, values)))
        return others | set(map(from_rdflib, _focus_nodes(reports)))

    def _followed(self, path: Node, nodes: _Nodes, is_backward: bool = False) -> Links:
        """Only the nodes from which the path leads anywhere."""
        if isinstance(path, URIRef):
            links = (self._data.backward if is_backward else self._data.forward)(from_rdflib(path))
            return {node: links[node] for node in nodes & links.keys()}
        if (path, RDF.first, None) in self._shapes:
            found: Links = {node: [node] for node in nodes}
            for step in list(self._shapes.items(path))[:: -1 if is_backward else 1]:
                onward = self._followed(step, set(chain.from_iterable(found.values())), is_backward)
                found = _joined(found, lambda value, onward=onward: onward.get(value, ()))
            return found
        kind, inner = step_of(path, self._shapes)
        if kind == SH.inversePath:
            return self._followed(inner, nodes, not is_backward)
        if kind == SH.alternativePath:
            ways = [self._followed(each, nodes, is_backward) for each in self._shapes.items(inner)]
            return _joined(
                {n: [n] for n in nodes}, lambda n: (v for w in ways for v in w.get(n, ()))
            )
        steps = self._steps(inner, nodes, is_backward, is_repeated=kind != SH.zeroOrOnePath)
        if kind == SH.zeroOrOnePath:
            return {node: [node, *steps.get(node, ())] for node in nodes}
        if kind == SH.zeroOrMorePath:
            return {node: list(reachable({node}, lambda n: steps.get(n, ()))) for node in nodes}
        return {
            node: list(reachable(steps[node], lambda n: steps.get(n, ())))
            for node in nodes & steps.keys()
        }

    def _steps(self, path: Node, nodes: _Nodes, is_backward: bool, is_repeated: bool) -> Links:
        """One step of a path, from each node that it can reach."""
        steps, seen, waiting = dict[Any, Any](), set(nodes), nodes
        while waiting:
            steps |= (further := self._followed(path, waiting, is_backward))
            waiting = set(chain.from_iterable(further.values())) - seen if is_repeated else set()
            seen |= waiting
        return steps


def _having(links: Links, bad: _Nodes) -> _Nodes:
    return {node for node, values in links.items() if not bad.isdisjoint(values)} if bad else set()


def _joined(links: Links, onward: Callable[..., Any]) -> Links:
    ends = ((node, {end for v in values for end in onward(v)}) for node, values in links.items())
    return {node: list(own) for node, own in ends if own}


def _repeats_a_language(values: Any) -> bool:
    languages = [tag for each in values if (tag := getattr(each, "language", None))]
    return len(set(languages)) < len(languages)


def _focus_nodes(reports: Any) -> Iterator[Node]:
    for _, result, triples in reports:
        for subject, predicate, value in triples:
            if subject == result and predicate == SH.focusNode:
                yield value[1] if isinstance(value, tuple) else value
