"""Reading an ontology with its imports, queries and shapes, without the network."""

import hashlib
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from statistics import mode
from typing import Any

from rdflib import OWL, RDF, RDFS, SH, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from kg.errors import OntokeelError, did_you_mean
from kg.imports import BASE, BUNDLED, locate, same_ontology
from kg.rdf_files import read_rdf
from kg.terms import as_text, for_rdflib, graph_of
from kg.text_files import read_text
from kg.vocabulary import namespace

OK = Namespace(f"{BASE}core#")

_W3C = ("http://www.w3.org/", "https://www.w3.org/")
_REMEDY = "Nothing is fetched: keep a copy beside the ontology, or name one in catalog-v001.xml."


@dataclass(frozen=True)
class MissingImport:
    iri: str
    wanted_by: Path

    def __str__(self) -> str:
        return (
            f"{self.wanted_by.name} imports <{self.iri}>, which is not here, or is empty. {_REMEDY}"
        )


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
    files: list[Path]
    """Its own, and then those that it imports."""
    missing: list[MissingImport]
    namespaces: list[str]
    """For each file, its own first, the namespace that most of its terms are in."""

    def file_at(self, iri: str) -> Path:
        return _needed(iri, self.files[0])


def bundled_domains() -> list[str]:
    return sorted(path.stem for path in (BUNDLED / "ontology").glob("*.ttl") if path.stem != "core")


def read_ontology(domain: str | Path) -> Ontology:
    """Read a bundled domain by its name, or an OWL file."""
    path = _domain_file(domain)
    graph, prefixes = read_graph(path)
    own_terms, iri = frozenset(graph.subjects(RDF.type)), _iri_of(graph)
    includes, files, missing = {iri}, [path], []
    waiting, namespaces = _imports(graph, path), [_namespace_of(graph, iri)]
    shapes = {iri: graph + Graph()} if _has_shapes(graph) else {}
    while waiting:
        wanted, wanted_by = waiting.pop(0)
        if wanted in includes:
            continue
        includes.add(wanted)
        if (file := locate(wanted, path, wanted_by)) is None:
            missing.append(MissingImport(wanted, wanted_by))
        elif not any(map(file.samefile, files)):
            more, more_prefixes = read_graph(file)
            missing += [] if more else [MissingImport(wanted, wanted_by)]
            shapes |= {wanted: more} if _has_shapes(more) else {}
            namespaces.append(_namespace_of(more, wanted))
            graph += more
            prefixes = {name: ns for name, ns in more_prefixes.items() if name} | prefixes
            files.append(file)
            waiting += _imports(more, file)

    parts = []
    for owner, query in sorted(graph.subject_objects(OK.query), key=str):
        if isinstance(query, URIRef):
            parts.append(_needed(str(query), path))
            graph.set((owner, OK.query, Literal(read_text(parts[-1]))))
    for name in sorted(map(str, graph.objects(None, SH.suggestedShapesGraph))):
        shapes[name], read = read_whole(_needed(name, path), includes)
        parts += read
    digest = digest_of([*files, *parts])
    return Ontology(
        iri,
        frozenset(includes),
        graph,
        own_terms,
        shapes,
        prefixes,
        digest,
        files,
        missing,
        namespaces,
    )


def read_graph(path: Path) -> tuple[Graph, dict[str, str]]:
    """One RDF file, and the prefixes that it declares."""
    triples, prefixes = read_rdf(path)
    return graph_from(triples), prefixes


def with_imports(
    paths: Sequence[Path], known: Collection[str] = ()
) -> tuple[dict[Path, Graph], list[MissingImport]]:
    """Files of shapes, and all that they import but the `known` ontologies and the standards."""
    files: dict[Path, Graph] = {}
    missing, waiting = [], list(paths)
    while waiting:
        path = waiting.pop(0)
        graph = files[path] = read_graph(path)[0]
        for wanted, _ in _imports(graph, path):
            if wanted.startswith(_W3C) or any(same_ontology(wanted, each) for each in known):
                continue
            if (found := locate(wanted, path)) is None or found.samefile(path):
                # SHACL's prefix declarations import each other within one file.
                is_here = (URIRef(wanted), SH.declare, None) in graph
                missing += [] if is_here else [MissingImport(wanted, path)]
            elif not any(map(found.samefile, [*files, *waiting])):
                waiting.append(found)
    return files, missing


def read_whole(path: Path, known: Collection[str]) -> tuple[Graph, list[Path]]:
    """Shapes for the gate, which may lack no part, and the files that they came from."""
    files, missing = with_imports([path], known)
    for each in missing:
        raise OntokeelError(str(each))
    return graph_of(chain(*files.values())), list(files)


def graph_from(triples: Iterable[Iterable[Any]]) -> Graph:
    return graph_of(for_rdflib(triples))


def as_n_triples(graph: Graph) -> str:
    """Literals stay as they were written."""
    return "".join(f"{' '.join(map(as_text, triple))} .\n" for triple in graph)


def digest_of(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in files)).hexdigest()


def _domain_file(domain: str | Path) -> Path:
    if str(domain) in bundled_domains():
        return BUNDLED / "ontology" / f"{domain}.ttl"
    if Path(domain).is_file():
        return Path(domain)
    raise OntokeelError(
        f"{domain}: this is neither an OWL file nor a bundled domain "
        f"({', '.join(bundled_domains())}).{did_you_mean(str(domain), bundled_domains())}"
    )


def _iri_of(graph: Graph) -> str:
    """With no header it goes by its terms' namespace, which outlasts a renaming of the file."""
    headers = [each for each in graph.subjects(RDF.type, OWL.Ontology) if isinstance(each, URIRef)]
    if own := [each for each in headers if (None, OWL.imports, each) not in graph] or headers:
        return str(max(sorted(own), key=lambda each: len(list(graph.predicates(each)))))
    terms = (term for term in graph.subjects(RDF.type) if isinstance(term, URIRef))
    return mode(sorted(re.sub(r"[#/][^#/]*$", "", term) for term in terms) or [BASE])


def _namespace_of(graph: Graph, iri: str) -> str:
    """Protégé declares each foreign term that a file uses, but says nothing else of it."""
    kinds = (OWL.Class, RDFS.Class, OWL.ObjectProperty, OWL.DatatypeProperty, RDF.Property)
    terms = [t for kind in kinds for t in graph.subjects(RDF.type, kind) if isinstance(t, URIRef)]
    spaces = sorted(namespace(term) for term in terms)
    described = sorted(namespace(t) for t in terms if set(graph.predicates(t)) != {RDF.type})
    named = [each for each in spaces if same_ontology(each, iri)]
    return mode(named or described or spaces or [f"{iri.rstrip('#')}#"])


def _has_shapes(graph: Graph) -> bool:
    targets = SH.targetClass | SH.targetSubjectsOf | SH.targetObjectsOf | SH.targetNode
    kinds = (SH.NodeShape, SH.PropertyShape)
    is_declared = any((None, RDF.type, kind) in graph for kind in kinds)
    return is_declared or any(graph.subjects(SH.property | targets))


def _imports(graph: Graph, file: Path) -> list[tuple[str, Path]]:
    return [(iri, file) for iri in sorted(map(str, graph.objects(None, OWL.imports)))]


def _needed(iri: str, wanted_by: Path) -> Path:
    if path := locate(iri, wanted_by):
        return path
    raise OntokeelError(f"{wanted_by}: it needs <{iri}>, which is not here. {_REMEDY}")
