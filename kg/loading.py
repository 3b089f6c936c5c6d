"""An RDF file as proposals: each of its triples, citing the file."""

from pathlib import Path
from typing import Any

import pyoxigraph as ox

from kg.errors import OntokeelError
from kg.facts import End, Evidence, Proposal, Source, Value
from kg.rdf_files import read_rdf
from kg.vocabulary import ID, OWL, PREFIXES, RDF, XSD, derived, is_record, local_name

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
    schema = {quad.subject for quad in owl_types if str(quad.object)[1:-1] not in _OF_INDIVIDUALS}
    waiting = list(schema)
    while waiting:
        inner = {
            q.object
            for q in dataset.quads_for_subject(waiting.pop())
            if type(q.object) is ox.BlankNode
        }
        waiting += inner - schema
        schema |= inner
    declarations = {*owl_types, *dataset.quads_for_predicate(OWL.differentFrom)}
    proposals = [
        _proposal(quad.triple, document)
        for quad in dataset
        if not (
            quad in declarations or quad.subject in schema or is_record(str(quad.subject)[1:-1])
        )
    ]
    if not proposals:
        raise OntokeelError(f"{path}: it is empty: it holds no statement about any entity.")
    return Source(document, proposals), len(dataset) - len(proposals)


def _proposal(triple: ox.Triple, document: str) -> Proposal:
    evidence = Evidence(document, None, None, None, f"{triple} .", None, "load", 1.0)
    subject, value = _end(triple.subject, document), _end(triple.object, document)
    return Proposal(subject, triple.predicate.value, value, evidence)


def _end(term: Any, document: str) -> End:
    if isinstance(term, ox.BlankNode):
        return f"{ID}blank/{local_name(derived('node', document, term.value).value)}"
    if isinstance(term, ox.NamedNode):
        return term.value
    is_plain = term.language or term.datatype == XSD.string
    return Value(term.value, None if is_plain else term.datatype.value, term.language)
