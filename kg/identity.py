"""Which entity a name means, and what the names of an entity say of it.

An entity's IRI is `<domain>/<scope>/<term>`, with `/<unit>` after it for a numbered or sided unit.
One that is local to a case or a passage has `@` and a digest of its key in place of the term.
"""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from urllib.parse import quote, unquote

import pyoxigraph as ox

from kg import names
from kg.draft import Draft, Statement, tally
from kg.facts import End, Named, Value
from kg.literals import from_fields, to_fields
from kg.rulings import Rulings
from kg.schema import Axioms
from kg.scripts import has_han
from kg.vocabulary import ID, OK, RDF, RDFS, SKOS, derived

_NO_SCOPE = "-"
_CORRECTION, _ALIAS = "!", "="
"""How the keys of these open among an entity's counts, as those of votes do with a bracket."""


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


def scope_of(entity: ox.NamedNode) -> list[str]:
    """The domain and the scope of an extracted entity, as its IRI has them."""
    return entity.value.removeprefix(ID).split("/")[:2]


def as_written(named: Named) -> ox.NamedNode:
    return _with_unit(term_node(named, named.text), named.text)


def general_term(entity: ox.NamedNode) -> ox.NamedNode | None:
    is_unit = entity.value.startswith(ID) and entity.value.count("/", len(ID)) > 2
    return ox.NamedNode(entity.value.rpartition("/")[0]) if is_unit else None


class Identities:
    def __init__(self, draft: Draft, axioms: Axioms, rulings: Rulings) -> None:
        self.rulings = rulings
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
        ranked = [claim.split()[1] for claim in sorted(claims, key=lambda c: (-claims[c], c))]
        confirmed = [each for each in self.rulings.confirmed(term) if each in ranked]
        allowed = (each for each in confirmed + ranked if not self.rulings.parts(term, each))
        return ox.NamedNode(next(allowed, term.value))

    def support(
        self, short: ox.NamedNode, long: ox.NamedNode, fact: ox.NamedNode, weight: int
    ) -> None:
        if short != long:
            tally(self._draft.record(derived("long-forms", short)), f"{fact} {long.value}", weight)

    def entity(self, named: Named) -> ox.NamedNode:
        if named.key:
            digest = derived("", named.class_iri, named.key).value.rpartition("-")[2]
            return _node(named, f"@{digest}")
        return _with_unit(self.rulings.merged(self._meant(named)), named.text)

    def terms_behind(self, end: End) -> set[ox.NamedNode]:
        """The general terms on whose meanings it depends which entity a name is."""
        if not isinstance(end, Named) or end.key:
            return set()
        meant = self._meant(end)
        return {term_node(end, end.text), general_term(meant) or meant}

    def term(self, end: End) -> ox.NamedNode | ox.Literal:
        if isinstance(end, Named):
            return self.entity(end)
        if isinstance(end, Value):
            datatype = ox.NamedNode(end.datatype) if end.datatype else None
            return ox.Literal(end.text, datatype=datatype, language=end.language)
        return ox.NamedNode(end)

    def vote(self, entity: ox.NamedNode, named: Named, change: int, decision: int = 0) -> None:
        """Count a mention towards the class and the label of its entity and of its general term."""
        values = [[iri, to_fields(self.term(value))] for iri, value in named.attributes]
        label = named.text if named.key else names.label(named.text)
        vote = json.dumps([named.class_iri, label, *values], ensure_ascii=False)
        self.count(entity, vote, change)
        if named.is_corrected:
            self.count(entity, f"{_CORRECTION}{decision:09} {vote}", change)
        for _, value in named.attributes:
            if isinstance(value, Named):
                self.vote(self.entity(value), value, change)
        if general := general_term(entity):
            label = names.label(names.split_unit(named.text)[0])
            self.count(general, json.dumps([named.class_iri, label], ensure_ascii=False), change)
        if not named.key and self.rulings.merged(meant := self._meant(named)) != meant:
            self.count(general or entity, _ALIAS + label, change)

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

    def _meant(self, named: Named) -> ox.NamedNode:
        """Without its own unit, and before any merge."""
        own = term_node(named, named.text)
        if named.long_form:
            stated = _with_unit(term_node(named, named.long_form), named.long_form)
            if not self.rulings.parts(own, stated.value):
                return stated
        return self.meaning(own)

    def _elected(self, entity: ox.NamedNode) -> Description:
        counts = self._draft.record(derived("votes", entity))
        votes = [(counts[key], *json.loads(key)) for key in sorted(counts) if key.startswith("[")]
        if not votes:
            return Description()
        classes, labels = Counter[str](), Counter[str]()
        for count, class_iri, label, *_ in votes:
            classes[class_iri] += count
            labels[label] += count
        elected = min(classes, key=lambda c: (-classes[c], c))
        _, _, _, *values = max(reversed(votes), key=lambda vote: vote[0])
        if correction := max((key for key in counts if key[0] == _CORRECTION), default=None):
            elected, label, *values = json.loads(correction.partition(" ")[2])
            labels = Counter([label]) if is_local(entity.value) else labels
        label = _best_label(entity, labels)
        if not is_local(entity.value):
            elected = self._axioms.narrow(elected, label)
        attributes = tuple((entity, ox.NamedNode(iri), from_fields(each)) for iri, each in values)
        captions = frozenset(_captions(entity, label, counts))
        return Description(None if RDF.type.value in counts else elected, captions, attributes)


def _best_label(entity: ox.NamedNode, votes: Counter[str]) -> str:
    """The long form wins over the short one, and lower case over a text set in capitals."""
    if len(votes) == 1:
        return next(iter(votes))
    term = unquote(entity.value.removeprefix(ID).split("/")[2])
    return min(votes, key=lambda x: (names.Name.of(x).term != term, x.isupper(), -votes[x], x))


def _captions(entity: ox.NamedNode, label: str, counts: Mapping[str, int]) -> Iterator[Statement]:
    for alias in {key[1:] for key in counts if key[0] == _ALIAS} - {label}:
        yield entity, SKOS.altLabel, _tagged(alias)
    if RDFS.label.value not in counts:
        yield entity, RDFS.label, _tagged(label)
    if (scope := scope_of(entity)[1]) != _NO_SCOPE:
        yield entity, OK.scope, ox.Literal(unquote(scope))


def _tagged(label: str) -> ox.Literal:
    return ox.Literal(label, language="zh" if has_han(label) else "en")


def _node(named: Named, term: str) -> ox.NamedNode:
    scope = quote(named.scope, safe="") or _NO_SCOPE
    return ox.NamedNode(f"{ID}{quote(named.domain, safe='')}/{scope}/{term}")


def _with_unit(general: ox.NamedNode, text: str) -> ox.NamedNode:
    unit = names.Name.of(text).unit
    return ox.NamedNode(f"{general.value}/{quote(unit, safe='')}") if unit else general
