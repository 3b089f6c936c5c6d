"""The ontologies and shapes that a store remembers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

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


def stored_domains(draft: Draft) -> Iterator[Domain]:
    for node in sorted(draft.objects(LEDGER, PRIVATE.domain, LEDGER), key=str):
        yield Domain(**draft.record(node))


def remember(draft: Draft, domains: Iterable[Domain]) -> None:
    prefixes: dict[str, str] = {}
    for domain in domains:
        node = derived("domain", domain.iri)
        draft.add(LEDGER, PRIVATE.domain, node, LEDGER)
        draft.record(node).update(vars(domain))
        prefixes |= domain.prefixes
    # Apart from the domains, so that a query need not read whole ontologies.
    draft.record(PRIVATE.prefixes).update(prefixes)


def prefixes_of(draft: Draft) -> dict[str, str]:
    return draft.record(PRIVATE.prefixes) | PREFIXES
