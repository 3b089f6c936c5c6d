"""The gate: the only way into the accepted graph.

A certain fact is accepted unless it breaks a shape, alone or together with accepted facts that are
better supported. That rule has one outcome whatever the order of events, so the gate need only
mend it where a change has disturbed it: it lets the touched facts in, validates the nodes that
depend on them, quarantines the losers of each conflict, and tries again the facts that had lost
to those.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import astuple
from typing import Any

import pyoxigraph as ox

from kg import conflicts
from kg.accepted import AcceptedGraph, Pattern, View, pattern_of
from kg.candidates import Candidate, Rank, fact_node
from kg.draft import Draft, Statement
from kg.facts import Result
from kg.identity import is_local
from kg.ledger import Ledger
from kg.rulebook import Rulebook
from kg.shapes import Shape
from kg.terms import for_rdflib, from_rdflib, graph_of, to_rdflib
from kg.vocabulary import OK, PRIVATE, RDF
from kg.watches import Watches


class Gate:
    def __init__(self, draft: Draft, ledger: Ledger, rulebook: Rulebook) -> None:
        self._draft, self._ledger, self._rulebook = draft, ledger, rulebook
        self._shapes = rulebook.shapes
        self._graph = AcceptedGraph(draft)
        self._nodes = Watches(draft, "nodes")
        self._losers = Watches(draft, "losers")
        self._view = View(self._graph)
        self.judged: set[ox.NamedNode] = set()

    def settle(self, touched: Collection[ox.NamedNode]) -> list[Result]:
        """Give each fact its status. Returns all the violations that no quarantine can mend."""
        self._try([*touched, *self._redescribed()])
        standing = self._draft.record(PRIVATE.standing)
        unchecked = {from_rdflib(node) for shape in self._shapes.contextual for node in shape.nodes}
        while unchecked := unchecked | self._dependants():
            for focus in sorted(unchecked, key=str):
                while (results := self._check(focus)) is None:
                    continue
                standing.pop(str(focus), None)
                if results:
                    standing[str(focus)] = [astuple(result) for result in results]
            unchecked = set()
        return sorted(Result(*fields) for results in standing.values() for fields in results)

    def has_targets(self, shape: Shape) -> bool:
        """Whether a shape has had anything to check in the accepted graph."""
        return bool(shape.nodes) or self._matches_any(shape.target_patterns(None))

    def advice(self, entities: Iterable[ox.NamedNode]) -> Iterator[Result]:
        """Warnings about entities. They quarantine nothing."""
        for focus in map(to_rdflib, entities if self._shapes.advisory else ()):
            self._view.seen.clear()
            for shape in self._shapes.advisory:
                if shape.targets(focus, self._view):
                    yield from (r for r in shape.validate(focus, self._view) if not r.is_violation)

    def _redescribed(self) -> Iterator[ox.NamedNode]:
        """Renew the labels of entities. Gives the facts that a new class or label bears on."""
        identities = self._ledger.identities
        for entity, before in identities.earlier.items():
            after = identities.description(entity)
            self._graph.release(before.captions)
            self._graph.hold(after.captions)
            yield from self._losers.of(before.captions ^ after.captions)
            was, now = ((d.class_iri, bool(d.captions), d.attributes) for d in (before, after))
            if was != now:
                yield from self._ledger.facts_of(entity)

    def _try(self, nodes: Iterable[ox.NamedNode], worse_than: Rank | None = None) -> None:
        """Judge facts afresh, and with them all whose fate hung on theirs."""
        facts: dict[ox.NamedNode, Candidate] = {}
        waiting = set(nodes)
        while waiting:
            batch = [Candidate.at(self._draft, node) for node in waiting]
            batch = [fact for fact in batch if fact.exists]
            batch = [fact for fact in batch if worse_than is None or fact.rank > worse_than]
            facts |= {fact.node: fact for fact in batch}
            waiting = self._hanging_on(batch) - facts.keys()
        for fact in facts.values():
            self._withdraw(fact)
        for fact in sorted(facts.values(), key=lambda fact: fact.rank):
            self._judge_alone(fact)

    def _hanging_on(self, facts: Sequence[Candidate]) -> set[ox.NamedNode]:
        statements = {
            statement
            for fact in facts
            for statement in (fact.statement, *fact.brings, *self._to_bring(fact))
        }
        hanging = set(self._losers.of(self._entailed(statements)))
        for subject, predicate, _ in (fact.statement for fact in facts):
            if predicate == RDF.type:
                hanging |= self._ledger.facts_of(subject)
        return hanging

    def _withdraw(self, fact: Candidate) -> None:
        if fact.is_accepted:
            self._graph.release(self._triples(fact))
        elif fact.results:
            self._losers.set(fact.node, ())
        fact.reopen()
        self.judged.add(fact.node)

    def _judge_alone(self, fact: Candidate) -> None:
        if not fact.is_proposed:
            fact.delete()
        elif fact.is_rejected:
            fact.reject()
        elif not fact.is_certain:
            fact.quarantine([])
        elif results := self._rulebook.uncheckable(fact.statement) or self._breaks_alone(fact):
            fact.quarantine(results)
        else:
            fact.accept(self._to_bring(fact))
            self._graph.hold(self._triples(fact))

    def _breaks_alone(self, fact: Candidate) -> list[Result]:
        subject, predicate, value = fact.statement
        if predicate == RDF.type:
            return []
        triples = self._entailed([fact.statement])
        for end in (subject, value):
            classes = self._ledger.identities.classes(end)
            triples |= self._entailed((end, RDF.type, ox.NamedNode(iri)) for iri in classes)
            if not self._ledger.identities.description(end).class_iri:
                triples.update(self._graph.match(end, RDF.type, None))
        return self._shapes.validate_alone(
            set(for_rdflib(triples)), to_rdflib(subject), to_rdflib(value)
        )

    def _dependants(self) -> set[Any]:
        """The nodes whose validation read a changed triple, and those that one makes a target."""
        changes = self._graph.take_changes()
        shapes = self._shapes.contextual
        by_subject = {from_rdflib(p) for shape in shapes for p in shape.subjects_of} | {RDF.type}
        by_object = {from_rdflib(p) for shape in shapes for p in shape.objects_of}
        return {
            *self._nodes.of(changes),
            *(subject for subject, predicate, _ in changes if predicate in by_subject),
            *(value for _, predicate, value in changes if predicate in by_object),
        }

    def _check(self, focus: Any) -> list[Result] | None:
        """Validate a node. Gives its standing violations, or None if it has quarantined facts."""
        node, view = to_rdflib(focus), self._view
        types = frozenset(to_rdflib(kind) for *_, kind in self._graph.match(focus, RDF.type, None))
        read: list[Pattern] = []
        standing: list[Result] = []
        for shape in [*self._shapes.broken_by_types(types), *self._targeting(node, types)]:
            view.seen.clear()
            results = [result for result in shape.validate(node, view) if result.is_violation]
            read += view.seen
            if results and not self._quarantine_losers(shape, node, results):
                standing += results
            elif results:
                return None
        self._nodes.set(focus, read)
        return standing

    def _targeting(self, focus: Any, types: frozenset[Any]) -> Iterator[Shape]:
        for shape in self._shapes.contextual:
            if not shape.reads_only_types and (
                shape.classes & types
                or focus in shape.nodes
                or self._matches_any(shape.link_patterns(focus))
            ):
                yield shape

    def _matches_any(self, patterns: Iterable[tuple[Any, ...]]) -> bool:
        """Asks the graph and not the view, which would read all of a hub's triples."""
        return any(any(self._graph.match(*pattern_of(each))) for each in patterns)

    def _quarantine_losers(self, shape: Shape, focus: Any, results: Sequence[Result]) -> bool:
        list(shape.targeting(focus, self._view))
        read = dict(self._view.seen)
        statements = {statement for matched in read.values() for statement in matched}
        facts = sorted(self._behind(statements), key=lambda fact: fact.rank)
        triples = {fact.node: set(for_rdflib(self._triples(fact) & statements)) for fact in facts}
        given = set(for_rdflib(statements)).difference(*triples.values())
        found = {(result.shape, result.constraint, result.value) for result in results}

        def recurring(some: Sequence[Candidate]) -> list[Result]:
            graph = graph_of(given.union(*(triples[fact.node] for fact in some)))
            again = shape.validate(focus, graph) if shape.targets(focus, graph) else []
            return [each for each in again if (each.shape, each.constraint, each.value) in found]

        lost = [] if recurring([]) else conflicts.losers(facts, lambda some: bool(recurring(some)))
        if not lost:
            return False
        lost_nodes = {fact.node for fact in lost}
        hanging = self._hanging_on(lost) - lost_nodes
        for fact in lost:
            better = [f for f in facts if f.rank < fact.rank and f.node not in lost_nodes]
            reasons = recurring([*better, fact])
            self._withdraw(fact)
            fact.quarantine(reasons)
            self._losers.set(fact.node, read)
        self._try(hanging, worse_than=lost[0].rank)
        return True

    def _behind(self, statements: Collection[Statement]) -> list[Candidate]:
        """The accepted facts that put any of these triples in the graph."""
        nodes: set[ox.NamedNode] = set()
        for statement in statements:
            if statement[1] in (RDF.type, OK.unitOf) or is_local(statement[0].value):
                nodes |= self._ledger.facts_of(statement[0])
            if statement[1] not in (RDF.type, OK.unitOf):
                nodes.update(map(fact_node, self._rulebook.entailing(statement)))
        facts = (Candidate.at(self._draft, node) for node in nodes)
        return [f for f in facts if f.is_accepted and not self._triples(f).isdisjoint(statements)]

    def _to_bring(self, fact: Candidate) -> list[Statement]:
        subject, _, value = fact.statement
        return [
            *self._ledger.identities.statements(subject),
            *self._ledger.identities.statements(value),
        ]

    def _triples(self, fact: Candidate) -> set[Statement]:
        return self._entailed([fact.statement, *fact.brings])

    def _entailed(self, statements: Iterable[Statement]) -> set[Statement]:
        return {
            entailed for statement in statements for entailed in self._rulebook.entailed(statement)
        }
