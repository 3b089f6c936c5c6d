"""Telling a mistyped IRI, which would match nothing and so pass everything."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher, get_close_matches
from functools import cache
from itertools import islice
from pathlib import Path

from rdflib import OWL, RDF, RDFS, SH, SKOS, XSD, Graph, URIRef
from rdflib.term import Node

from kg.imports import BUNDLED
from kg.ontology import OK, Ontology, read_graph
from kg.text_files import read_text
from kg.vocabulary import PREFIXES, local_name, namespace

DECLARATIONS = (
    *(OWL.Class, RDFS.Class, RDFS.Datatype, RDF.Property, OWL.AnnotationProperty),
    *(OWL.ObjectProperty, OWL.DatatypeProperty, OWL.TransitiveProperty, OWL.SymmetricProperty),
)
# rdflib leaves out the names that Python reserves, and OWL's additions to RDF.
_UNLISTED = (*(SH[name] for name in ("and", "class", "in", "not", "or")), f"{RDF}langRange")
_BETWEEN_TERMS = frozenset(
    [
        *(RDF.type, RDF.first, RDFS.subClassOf, RDFS.subPropertyOf, RDFS.domain, RDFS.range),
        *(OWL.equivalentClass, OWL.equivalentProperty, OWL.disjointWith, OWL.inverseOf),
        *(OWL.onProperty, OWL.onClass, OWL.someValuesFrom, OWL.allValuesFrom, OWL.complementOf),
        *(OWL.propertyDisjointWith, OK.termClass),
    ]
)
_NO_DIFFERENCE = r"^https?://(www\.)?|\.(com|org|net|owl|ttl|rdf)\b|\W"
_ALIKE = 0.7


@dataclass(frozen=True)
class Slip:
    written: str
    meant: str | None

    def in_words(self, prefixes: Mapping[str, str], files: Iterable[Path] = ()) -> str:
        place = "".join(f"{each}: " for each in islice(places_of(self.written, files), 1))
        hint = f" Did you mean {short(self.meant, prefixes)}?" if self.meant else ""
        return f"{place}{short(self.written, prefixes)} is used, and nothing declares it.{hint}"


@cache
def standard_terms() -> frozenset[str]:
    """Those of RDF, RDFS, OWL, XSD, SKOS and SHACL, and of our core."""
    core = read_graph(BUNDLED / "ontology/core.ttl")[0].subjects()
    listed = [term for each in (OWL, RDF, RDFS, SH, SKOS, XSD) for term in dir(each)]
    return frozenset(map(str, [*listed, *_UNLISTED, *(term for term in core if str(term) in OK)]))


def slips(used: Iterable[str], known: Collection[str], closed: Collection[str]) -> Iterator[Slip]:
    """The unknown IRIs that lie in a closed namespace, or in one that is nearly a known one.

    >>> known = ["https://example.org/plant#feeds"]
    >>> [slip.meant for slip in slips(["http://example.org/plant/feeds"], known, ())]
    ['https://example.org/plant#feeds']
    """
    names: dict[str, dict[str, str]] = {}
    for iri in sorted(known):
        names.setdefault(namespace(iri), {})[local_name(iri).casefold()] = iri

    @cache
    def near(space: str) -> list[str]:
        return [space] if space in names else [each for each in names if _are_near(space, each)]

    for iri in sorted(set(used).difference(known)):
        space, name = namespace(iri), local_name(iri).casefold()
        if space in closed and iri != space and not re.fullmatch(r"_\d+", name):
            alike = get_close_matches(name, names.get(space, ()), 1, _ALIKE)
            elsewhere = (names[each].get(name) for each in sorted(closed) if each in names)
            is_numbered = (
                alike
                and re.sub(r"\d", "", alike[0]) == re.sub(r"\d", "", name)
                and alike[0] != name
            )
            near_here = names[space][alike[0]] if alike and not is_numbered else None
            yield Slip(
                iri, names.get(space, {}).get(name) or next(filter(None, elsewhere), near_here)
            )
        elif space not in names:
            yield from [Slip(iri, names[s][name]) for s in near(space) if name in names[s]][:1]


def standard_slips(used: Iterable[str]) -> Iterator[Slip]:
    return slips(used, standard_terms(), _standard_spaces())


def slips_of_ontology(ontology: Ontology) -> Iterator[Slip]:
    """Mistyped standard terms, and terms of its own namespace that it uses and never declares."""
    graph = ontology.graph
    yield from standard_slips(iris_in(graph) - declared_in(graph))
    # What a missing import would have declared cannot be known.
    closed = () if ontology.missing else ontology.namespaces[:1]
    used = {str(term) for term in _used_as_terms(graph) if isinstance(term, URIRef)}
    declared = {str(term) for term in graph.subjects(RDF.type) if isinstance(term, URIRef)}
    unknown = (iri for iri in used if namespace(iri) not in _standard_spaces())
    yield from slips(unknown, declared, closed)


def is_typo(written: str, meant: str) -> bool:
    """By one letter, or by their order or case. Names that differ in a number are two names."""
    one, other = (re.sub(r"\d", "", local_name(iri)) for iri in (written, meant))
    letters, others = Counter(one.lower()), Counter(other.lower())
    return one != other and max((letters - others).total(), (others - letters).total()) <= 1


def iris_in(graph: Graph) -> set[str]:
    return {str(term) for triple in graph for term in triple if isinstance(term, URIRef)}


def declared_in(graph: Graph) -> set[str]:
    terms = (term for kind in DECLARATIONS for term in graph.subjects(RDF.type, kind))
    return {str(term) for term in terms if isinstance(term, URIRef)}


def short(iri: str, prefixes: Mapping[str, str]) -> str:
    """As a prefixed name, where there is a prefix for it."""
    names = (name for name, base in (PREFIXES | dict(prefixes)).items() if base == namespace(iri))
    return next((f"{name}:{local_name(iri)}" for name in names), f"<{iri}>")


def places_of(iri: str, files: Iterable[Path]) -> Iterator[str]:
    """Each file that names a term, with its first line to do so. Parsers keep no lines."""
    name = re.compile(rf"[:#/;]{re.escape(local_name(iri))}(?![\w-])")
    for file in files:
        if found := name.search(text := read_text(file)):
            line = text.count("\n", 0, found.start()) + 1
            yield f"{file}:{line}"


@cache
def _standard_spaces() -> frozenset[str]:
    return frozenset(map(namespace, standard_terms()))


def _used_as_terms(graph: Graph) -> Iterator[Node]:
    for subject, predicate, value in graph:
        yield predicate
        if predicate in _BETWEEN_TERMS:
            yield from (subject, value)


def _are_near(one: str, other: str) -> bool:
    one, other = (re.sub(_NO_DIFFERENCE, "", each.lower()) for each in (one, other))
    return SequenceMatcher(None, one, other).ratio() >= 0.93
