"""The ontologies and shapes that a store remembers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from kg.draft import Draft
from kg.vocabulary import LEDGER, PREFIXES, PRIVATE, derived


@dataclass(frozen=True)
class Domain:
    """Graphs are kept as N-Triples text, since the store would rewrite their typed literals."""

    iri: str
    digest: str
    ontology: str
    shapes: dict[str, str]
    """By file, since two ontologies may name the same one."""
    extra_digest: str
    extra_shapes: dict[str, str]
    """Those that a user added to the ontology's own."""
    prefixes: dict[str, str]
    namespaces: list[str]
    queries: dict[str, list[str]]
    """The competency questions by their local names: each in words, and in SPARQL."""
    includes: list[str]
    own_terms: list[str]
    location: str
    """Its bundled name, or the path of its file, given as a document's is."""


def stored_domains(draft: Draft) -> Iterator[Domain]:
    for node in sorted(draft.objects(LEDGER, PRIVATE.domain, LEDGER), key=str):
        yield Domain(**draft.record(node))


def in_place_of(stored: Iterable[Domain], domain: Domain) -> list[Domain]:
    """The domains with one of them in another version, which keeps the shapes that users added."""
    by_iri = {each.iri: each for each in stored}
    if known := by_iri.pop(domain.iri, None):
        domain = replace(domain, extra_digest=known.extra_digest, extra_shapes=known.extra_shapes)
    return [*by_iri.values(), domain]


def with_module(domain: Domain, old: Domain, new: Domain) -> Domain:
    """A domain with another version of an ontology that it imports."""
    lines = set(domain.ontology.split("\n")) - set(old.ontology.split("\n"))
    kept = "".join(f"{line}\n" for line in sorted(lines))
    shapes = {name: text for name, text in domain.shapes.items() if name not in old.shapes}
    return replace(
        domain, ontology=kept + new.ontology, shapes=shapes | new.shapes, digest=new.digest
    )


def remember(draft: Draft, domains: Iterable[Domain]) -> None:
    prefixes: dict[str, str] = {}
    for domain in domains:
        node = derived("domain", domain.iri)
        draft.add(LEDGER, PRIVATE.domain, node, LEDGER)
        draft.record(node).update(vars(domain))
        prefixes |= domain.prefixes
        draft.record(PRIVATE.queries).update(domain.queries)
    # Apart from the domains, so that a query need not read whole ontologies.
    draft.record(PRIVATE.prefixes).update(prefixes)


def saved_queries(draft: Draft) -> dict[str, list[str]]:
    return draft.record(PRIVATE.queries)


def prefixes_of(draft: Draft) -> dict[str, str]:
    return draft.record(PRIVATE.prefixes) | PREFIXES
