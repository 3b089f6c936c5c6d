"""Which entity a name means, and what the names of an entity say of it.

An entity's IRI is `<domain>/<scope>/<term>`, with `/<unit>` after it for a numbered or sided unit.
One that is local to a case or a passage has `@` and a digest of its key in place of the term.
"""

import json
from collections import Counter
from dataclasses import dataclass
from urllib.parse import quote, unquote

import pyoxigraph as ox

from kg import names
from kg.draft import Draft, Statement, tally
from kg.facts import End, Named, Value
from kg.literals import from_fields, to_fields
from kg.schema import Axioms
from kg.scripts import has_han
from kg.vocabulary import ID, OK, RDF, RDFS, derived

_NO_SCOPE = "-"


@dataclass(frozen=True)
class Description:
    """What the texts agree on. The class is left open where a loaded file states it."""

    class_iri: str | None = None
    captions: frozenset[Statement] = frozenset()
    """The label and the scope, which even an entity with only quarantined facts has."""
    attributes: tuple[Statement, ...] = ()


def term_node(named: Named, text: str) -> ox.NamedNode:
    """The IRI of a name's general term, before any acronym is resolved."""
    return _node(named, quote(names.Name.of(text).term, safe=""))


def is_local(iri: str) -> bool:
    return iri.startswith(ID) and "/@" in iri


def as_written(named: Named) -> ox.NamedNode:
    return _with_unit(term_node(named, named.text), named.text)


def general_term(entity: ox.NamedNode) -> ox.NamedNode | None:
    is_unit = entity.value.startswith(ID) and entity.value.count("/", len(ID)) > 2
    return ox.NamedNode(entity.value.rpartition("/")[0]) if is_unit else None


class Identities:
    def __init__(self, draft: Draft, axioms: Axioms) -> None:
        self._draft = draft
        self._axioms = axioms
        self._descriptions: dict[ox.NamedNode, Description] = {}
        self.earlier: dict[ox.NamedNode, Description] = {}
        """For each entity whose votes have changed, its description before that."""

    def meaning(self, term: ox.NamedNode) -> ox.NamedNode:
        """The best-supported long form of a term, as the gate ranks them, or the term itself."""
        claims = self._draft.record(derived("long-forms", term))
        if not claims:
            return term
        return ox.NamedNode(min(claims, key=lambda claim: (-claims[claim], claim)).split()[1])

    def support(
        self, short: ox.NamedNode, long: ox.NamedNode, fact: ox.NamedNode, weight: int
    ) -> None:
        if short != long:
            tally(self._draft.record(derived("long-forms", short)), f"{fact} {long.value}", weight)

    def entity(self, named: Named) -> ox.NamedNode:
        if named.key:
            digest = derived("", named.class_iri, named.key).value.rpartition("-")[2]
            return _node(named, f"@{digest}")
        if named.long_form:
            general = _with_unit(term_node(named, named.long_form), named.long_form)
        else:
            general = self.meaning(term_node(named, named.text))
        return _with_unit(general, named.text)

    def term(self, end: End) -> ox.NamedNode | ox.Literal:
        if isinstance(end, Named):
            return self.entity(end)
        if isinstance(end, Value):
            datatype = ox.NamedNode(end.datatype) if end.datatype else None
            return ox.Literal(end.text, datatype=datatype, language=end.language)
        return ox.NamedNode(end)

    def vote(self, entity: ox.NamedNode, named: Named, change: int) -> None:
        """Count a mention towards the class and the label of its entity and of its general term."""
        if named.key:
            values = [[iri, to_fields(self.term(value))] for iri, value in named.attributes]
            self.count(
                entity,
                json.dumps([named.class_iri, named.text, *values], ensure_ascii=False),
                change,
            )
            for _, value in named.attributes:
                if isinstance(value, Named):
                    self.vote(self.entity(value), value, change)
            return
        self.count(entity, json.dumps([named.class_iri, names.label(named.text)]), change)
        if general := general_term(entity):
            label = names.label(names.split_unit(named.text)[0])
            self.count(general, json.dumps([named.class_iri, label]), change)

    def count(self, entity: ox.NamedNode, what: str, change: int) -> None:
        """`what` is a vote, or the IRI of a property that a loaded file gives the entity."""
        if entity not in self.earlier:
            self.earlier[entity] = self.description(entity)
        self._descriptions.pop(entity, None)
        tally(self._draft.record(derived("votes", entity)), what, change)

    def description(self, entity: ox.NamedNode) -> Description:
        if entity not in self._descriptions:
            self._descriptions[entity] = self._elected(entity)
        return self._descriptions[entity]

    def classes(self, entity: ox.NamedNode | ox.Literal) -> list[str]:
        """The class that the texts elect, or those that the ontology gives its own individual."""
        if isinstance(entity, ox.Literal):
            return []
        elected = self.description(entity).class_iri
        return [elected] if elected else self._axioms.classes_of(entity.value)

    def statements(self, entity: ox.NamedNode) -> list[Statement]:
        """An entity's class and general term, which enter the graph with its accepted facts."""
        description = self.description(entity)
        statements: list[Statement] = [
            (entity, RDF.type, ox.NamedNode(iri)) for iri in self.classes(entity)
        ]
        if description.captions and (general := general_term(entity)):
            statements += [(entity, OK.unitOf, general), *self.statements(general)]
        for attribute in description.attributes:
            statements += [attribute, *self.statements(attribute[2])]
        return statements

    def _elected(self, entity: ox.NamedNode) -> Description:
        counts = self._draft.record(derived("votes", entity))
        classes: Counter[str] = Counter()
        labels: Counter[str] = Counter()
        attributes: tuple[Statement, ...] = ()
        for vote in sorted(
            (vote for vote in counts if vote.startswith("[")), key=lambda v: (counts[v], v)
        ):
            class_iri, label, *values = json.loads(vote)
            attributes = tuple(
                (entity, ox.NamedNode(iri), from_fields(value)) for iri, value in values
            )
            classes[class_iri] += counts[vote]
            labels[label] += counts[vote]
        if not labels:
            return Description()

        _, scope, term, *_ = map(unquote, entity.value.removeprefix(ID).split("/"))
        # The long form wins over the short one, and lower case over a text set in capitals.
        label, *others = labels
        if others:
            label = min(
                labels, key=lambda x: (names.Name.of(x).term != term, x.isupper(), -labels[x], x)
            )
        captions: set[Statement] = set()
        if RDFS.label.value not in counts:
            language = "zh" if has_han(label) else "en"
            captions.add((entity, RDFS.label, ox.Literal(label, language=language)))
        if scope != _NO_SCOPE:
            captions.add((entity, OK.scope, ox.Literal(scope)))
        elected = min(classes, key=lambda c: (-classes[c], c))
        if not is_local(entity.value):
            elected = self._axioms.narrow(elected, label)
        return Description(
            None if RDF.type.value in counts else elected, frozenset(captions), attributes
        )


def _node(named: Named, term: str) -> ox.NamedNode:
    scope = quote(named.scope, safe="") or _NO_SCOPE
    return ox.NamedNode(f"{ID}{quote(named.domain, safe='')}/{scope}/{term}")


def _with_unit(general: ox.NamedNode, text: str) -> ox.NamedNode:
    unit = names.Name.of(text).unit
    return ox.NamedNode(f"{general.value}/{quote(unit, safe='')}") if unit else general
