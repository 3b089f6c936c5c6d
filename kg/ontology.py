"""Reading an ontology with its imports, queries and shapes, without the network."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import mode
from urllib.parse import urlsplit
from urllib.request import url2pathname

from pyoxigraph import Triple
from rdflib import OWL, RDF, SH, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from kg.errors import OntokeelError, did_you_mean
from kg.rdf_files import read_rdf
from kg.terms import to_rdflib

BASE = "https://w3id.org/ontokeel/"
OK = Namespace(f"{BASE}core#")

_PACKAGED = Path(__file__).parent / "bundled"
_BUNDLED = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parent.parent


@dataclass(frozen=True)
class Ontology:
    """An OWL file with all that it imports, and the shapes that it names."""

    iri: str
    includes: frozenset[str]
    """Its own IRI and those of its imports."""
    graph: Graph
    own_terms: frozenset[Node]
    shapes: dict[str, Graph]
    """By the IRI of their file."""
    prefixes: dict[str, str]
    digest: str
    """Changes when any of the files does."""


def bundled_domains() -> list[str]:
    return sorted(
        path.stem for path in (_BUNDLED / "ontology").glob("*.ttl") if path.stem != "core"
    )


def read_ontology(domain: str | Path) -> Ontology:
    """Read a bundled domain by its name, or an OWL file."""
    path = _domain_file(domain)
    graph, prefixes = read_graph(path)
    own_terms = frozenset(graph.subjects(RDF.type))
    # With no header it goes by its terms' namespace, which outlasts a renaming of the file.
    namespaces = (re.sub(r"[#/][^#/]*$", "", t) for t in own_terms if isinstance(t, URIRef))
    iri = min(map(str, graph.subjects(RDF.type, OWL.Ontology)), default=None) or mode(
        sorted(namespaces) or [BASE]
    )
    files = [path]
    seen: set[Node] = {URIRef(iri)}
    while wanted := set(graph.objects(None, OWL.imports)) - seen:
        seen |= wanted
        for imported in (_locate(each, path) for each in sorted(map(str, wanted))):
            more, more_prefixes = read_graph(imported)
            graph += more
            prefixes = {name: ns for name, ns in more_prefixes.items() if name} | prefixes
            files.append(imported)

    for rule, query in sorted(graph.subject_objects(OK.query), key=str):
        if isinstance(query, URIRef):
            files.append(_locate(str(query), path))
            graph.set((rule, OK.query, Literal(files[-1].read_text(encoding="utf-8-sig"))))

    shapes = {}
    for name in sorted(map(str, graph.objects(None, SH.suggestedShapesGraph))):
        files.append(_locate(name, path))
        shapes[name] = read_graph(files[-1])[0]
    includes = frozenset(map(str, seen))
    return Ontology(iri, includes, graph, own_terms, shapes, prefixes, digest_of(files))


def read_graph(path: Path) -> tuple[Graph, dict[str, str]]:
    """One RDF file, and the prefixes that it declares."""
    triples, prefixes = read_rdf(path)
    return graph_from(triples), prefixes


def graph_from(triples: Iterable[Triple]) -> Graph:
    graph = Graph(bind_namespaces="none")
    for subject, predicate, value in triples:
        graph.add((to_rdflib(subject), to_rdflib(predicate), to_rdflib(value)))
    return graph


def digest_of(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in files)).hexdigest()


def _domain_file(domain: str | Path) -> Path:
    if domain in bundled_domains():
        return _BUNDLED / "ontology" / f"{domain}.ttl"
    if Path(domain).is_file():
        return Path(domain)
    raise OntokeelError(
        f"{domain}: this is neither an OWL file nor a bundled domain "
        f"({', '.join(bundled_domains())}).{did_you_mean(str(domain), bundled_domains())}"
    )


def _locate(iri: str, wanted_by: Path) -> Path:
    if iri.startswith("file:"):
        path = Path(url2pathname(urlsplit(iri).path))
    else:
        name = iri.removeprefix(BASE)
        path = _BUNDLED / (name if name.startswith("shapes/") else f"ontology/{name}")
        path = path.with_suffix(path.suffix or ".ttl")
    if not iri.startswith(("file:", BASE)) or not path.is_file():
        raise OntokeelError(
            f"{wanted_by}: it needs <{iri}>, and nothing is fetched. Keep a copy beside the "
            "ontology, and name that by a relative IRI, such as <parts.ttl>."
        )
    return path
