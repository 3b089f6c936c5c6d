"""An RDF file as proposals: each of its triples, citing the file."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import pyoxigraph as ox

from kg.errors import OntokeelError
from kg.facts import End, Evidence, Proposal, Source, Value
from kg.rdf_files import read_rdf
from kg.reach import reachable
from kg.vocabulary import ID, OWL, PREFIXES, RDF, RDFS, XSD, derived, is_record, local_name

_OWL = PREFIXES["owl"]
_OF_INDIVIDUALS = {f"{_OWL}NamedIndividual", f"{_OWL}Thing"}


def read_source(path: Path, document: str) -> tuple[Source, int]:
    """Also gives how many triples were left out as no instance data.

    Those are an ontology's header and declarations, and the facts and evidence of an export.
    """
    dataset = ox.Dataset(ox.Quad(*triple) for triple in read_rdf(path)[0])
    if any(isinstance(quad.object, ox.Triple) for quad in dataset):
        raise OntokeelError(f"{path}: it has triple terms of RDF 1.2, which SHACL cannot validate.")
    dataset.canonicalize(ox.CanonicalizationAlgorithm.RDFC_1_0)
    owl_types = [
        quad
        for quad in dataset.quads_for_predicate(RDF.type)
        if str(quad.object).startswith(f"<{_OWL}")
    ]
    schema: set[Any] = reachable(
        (quad.subject for quad in owl_types if str(quad.object)[1:-1] not in _OF_INDIVIDUALS),
        lambda node: (q.object for q in dataset.quads_for_subject(node) if _is_blank(q.object)),
    )
    blanks = _named_blanks(dataset, document)
    declarations = {*owl_types, *dataset.quads_for_predicate(OWL.differentFrom)}
    proposals = [
        _proposal(ox.Triple(*(blanks.get(term, term) for term in quad.triple)), document)
        for quad in dataset
        if not (
            quad in declarations or quad.subject in schema or is_record(str(quad.subject)[1:-1])
        )
    ]
    if not proposals:
        raise OntokeelError(f"{path}: it is empty: it holds no statement about any entity.")
    return Source(document, proposals), len(dataset) - len(proposals)


def _named_blanks(dataset: ox.Dataset, document: str) -> dict[Any, ox.NamedNode]:
    """A blank node goes by its label and what leads to it, or where those are shared by all that
    is said of it. By its place in the file, decisions would pass to another.
    """
    said: dict[Any, list[str]] = defaultdict(list)
    marks: dict[Any, list[str]] = defaultdict(list)
    for triple in (quad.triple for quad in dataset):
        for node in filter(_is_blank, (triple.subject, triple.object)):
            terms = ("." if t == node else "_" if _is_blank(t) else str(t) for t in triple)
            said[node].append(line := " ".join(terms))
            marks[node] += [line] if node == triple.object or triple.predicate == RDFS.label else []
    holders = Counter(frozenset(lines) for lines in marks.values())
    said |= {node: own for node, own in marks.items() if own and holders[frozenset(own)] == 1}
    alike, named = Counter[str](), {}
    for node in sorted(said, key=str):
        alike[description := "\n".join(sorted(said[node]))] += 1
        digest = derived("node", document, description, alike[description])
        named[node] = ox.NamedNode(f"{ID}blank/{local_name(digest.value)}")
    return named


def _is_blank(term: Any) -> bool:
    return type(term) is ox.BlankNode


def _proposal(triple: ox.Triple, document: str) -> Proposal:
    evidence = Evidence(document, None, None, None, f"{triple} .", None, "load", 1.0)
    subject, value = _end(triple.subject), _end(triple.object)
    return Proposal(subject, triple.predicate.value, value, evidence)


def _end(term: Any) -> End:
    if isinstance(term, ox.NamedNode):
        return term.value
    is_plain = term.language or term.datatype == XSD.string
    return Value(term.value, None if is_plain else term.datatype.value, term.language)
