"""Decisions on which names are one entity."""

from contextlib import suppress

import pyoxigraph as ox

from extractors.naming import Naming
from kg import names
from kg.decisions import Decision
from kg.errors import OntokeelError
from kg.facts import Named, Value
from kg.identity import general_term, is_local, scope_of, term_node
from kg.vocabulary import ID, RDFS, is_record
from ontokeel.review.bench import Bench, typed


def merging(bench: Bench, entity: str, into: str, scope: str) -> Decision:
    one, other = (_entity(bench, typed(each), typed(scope)) for each in (entity, into))
    first, second = map(bench.listing.label, (one, other))
    if one == other:
        raise OntokeelError(f"The two names are {first}, one entity already.")
    if scope_of(one) != scope_of(other):
        raise OntokeelError(
            f"{first} and {second} are of two scopes or domains, which never merge."
        )
    for each in (one, other):
        if general := general_term(each):
            raise OntokeelError(
                f"{bench.listing.label(each)} is a numbered or sided unit, and those never merge. "
                f"It follows its general term, {bench.listing.label(general)}."
            )
    return Decision("merge", f"{first} = {second}", merged=(one.value, other.value))


def splitting(bench: Bench, name: str, scope: str) -> Decision:
    """An acronym that is split off is no longer one of the entity's."""
    named = _named(bench, names.split_unit(name := typed(name))[0], typed(scope))
    own, entity = term_node(named, named.text), bench.ledger.identities.entity(named)
    label = bench.listing.label(entity)
    if own == entity:
        raise OntokeelError(
            f"{name} is the entity's own name, apart from case or plural. To split {label}, give "
            "an acronym, a synonym or a merged name of it."
        )
    acronyms = tuple(
        each
        for fact in sorted(bench.ledger.facts_of(entity), key=str)
        if bench.rulebook.axioms.is_short_form(bench.draft.record(fact)["statement"][1])
        for each in bench.wordings(fact)
        if isinstance(each.object, Value) and term_node(named, each.object.text) == own
    )
    summary = f"{named.text} ≠ {label}"
    return Decision("split", summary, rejected=acronyms, parted=(own.value, entity.value))


def _entity(bench: Bench, words: str, scope: str) -> ox.NamedNode:
    if not words.startswith(("http://", "https://", "urn:")):
        return bench.ledger.identities.entity(_named(bench, words, scope))
    if not words.startswith(ID) or is_record(words) or words.startswith(f"{ID}blank/"):
        raise OntokeelError(f"{words}: a loaded entity keeps its IRI. Change it in its file.")
    if is_local(words):
        raise OntokeelError(f"{words}: it belongs to one case or rule, and merges with no other.")
    with suppress(ValueError):
        if bench.draft.objects(node := ox.NamedNode(words), RDFS.label):
            return node
    raise OntokeelError(f"{words}: the store has no such entity.")


def _named(bench: Bench, words: str, scope: str) -> Named:
    identities = bench.ledger.identities
    found = {
        identities.entity(named): named
        for schema in bench.rulebook.schemas.values()
        if (named := Naming(schema, names.scope(scope)).shared(words, ""))
        if words.strip() and identities.description(identities.entity(named)).captions
    }
    if len(found) > 1:
        iris = " or ".join(each.value for each in found)
        raise OntokeelError(f"{words}: several domains have this name. Give {iris}.")
    if not found:
        where = f"the scope {scope}" if scope else "the store. Is it under a --scope?"
        raise OntokeelError(f"{words}: no extracted entity has this name in {where.rstrip('.')}")
    return next(iter(found.values()))
