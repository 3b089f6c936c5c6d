"""Parsing RDF files, and OWL files in whichever syntax Protégé saved them."""

import hashlib
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import Any

from pyoxigraph import BlankNode, Quad, RdfFormat, Triple, parse

from kg.errors import OntokeelError
from kg.owl_syntaxes import Converted, from_owl_text, from_owl_xml
from kg.text_files import read_text

Parsed = tuple[list[Triple], dict[str, str]]

_ENDINGS = frozenset(".jsonld .n3 .nq .nt .ofn .omn .owl .owx .rdf .rdfs .trig .ttl".split())
_RDF_MARK = re.compile(rb'rdf-syntax-ns#|/2002/07/owl#|"@(?:context|id|graph)"')
_OWL_XML = "{http://www.w3.org/2002/07/owl#}Ontology"
_DEEPEST = 200
_BRACKETS = re.compile(r'"(?:[^"\\]|\\.)*+"|([(\[{]|<<)|([)\]}]|>>)|<[^<>\s]*>|#.*')
_COMMENTS = r"(?:\s|#[^\n\r]*+)*+"
_OPENINGS: dict[str, re.Pattern[str]] = {
    "xml": re.compile(r"\s*<(?:[?!]|[\w:]+\s)"),
    "ofn": re.compile(rf"{_COMMENTS}(?:Prefix|Ontology)\s*\("),
    "omn": re.compile(rf"{_COMMENTS}(?:Prefix|Ontology):\s"),
    "jsonld": re.compile(r"\s*(?:\[\s*)?\{\s*\""),
}


def read_rdf(path: Path, name: str | None = None) -> Parsed:
    """The triples of a file, from all its graphs, and the prefixes that it declares.

    Blank nodes get the same labels on every run. They are those of no other file, as told by
    `name` or else by the content.
    """
    text = read_text(path)
    triples, prefixes = _parsed(path, text)
    stem = hashlib.blake2b((name or text).encode(errors="replace"), digest_size=5).hexdigest()
    labels: dict[BlankNode, BlankNode] = {}

    def labelled(term: Any) -> Any:
        if isinstance(term, BlankNode):
            return labels.setdefault(term, BlankNode(f"b{stem}n{len(labels)}"))
        return term

    for at, triple in enumerate(triples):
        if type(triple.subject) is BlankNode or type(triple.object) is BlankNode:
            triples[at] = Triple(
                labelled(triple.subject), triple.predicate, labelled(triple.object)
            )
    return triples, prefixes


def is_rdf(path: Path) -> bool:
    """By its name, or for any XML or JSON by its first lines."""
    if path.suffix.lower() in (".xml", ".json") and path.is_file():
        with path.open("rb") as file:
            return bool(_RDF_MARK.search(file.read(4096)))
    return path.suffix.lower() in _ENDINGS


def _parsed(path: Path, text: str) -> Parsed:
    """Protégé names its files .owl whatever the syntax, so the opening says more than the name."""
    opening = next((name for name, pattern in _OPENINGS.items() if pattern.match(text)), None)
    if opening == "xml":
        return _from_xml(path)
    if opening or "<<" in text or path.suffix.lower() == ".jsonld":
        _check_depth(path, text)
    if opening in ("ofn", "omn"):
        return _from_owl(path, from_owl_text(path, text, str(opening)))
    by_name = RdfFormat.from_extension(opening or path.suffix.lower().lstrip("."))
    is_misnamed = by_name in (None, RdfFormat.RDF_XML, RdfFormat.N_TRIPLES)
    return _from_rdf(path, text, RdfFormat.TURTLE if is_misnamed else by_name)


def _check_depth(path: Path, text: str) -> None:
    """These parsers recurse, and would take the whole process down."""
    steps = (1 if mark[1] else -1 if mark[2] else 0 for mark in _BRACKETS.finditer(text))
    if any(depth > _DEEPEST for depth in accumulate(steps)):
        raise OntokeelError(f"{path}: it is nested more than {_DEEPEST} deep.")


def _from_xml(path: Path) -> Parsed:
    from kg.xml_files import read_xml

    xml = read_xml(path)
    if xml.root.tag == _OWL_XML:
        return _from_owl(path, from_owl_xml(path, xml))
    base = path.resolve().as_uri()
    try:
        triples = _triples(parse(xml.plain, RdfFormat.RDF_XML, base_iri=base))
    except SyntaxError as error:
        # The parser gives no place for XML, but how far it has read does.
        with suppress(SyntaxError):
            _triples(parse(lines := _ByLine(xml.plain), RdfFormat.RDF_XML, base_iri=base))
        raise _malformed(path, xml.line_at(lines.tell() - 1), RdfFormat.RDF_XML, error) from error
    return triples, {prefix or "": iri for prefix, iri in xml.root.nsmap.items()}


def _from_owl(path: Path, converted: Converted) -> Parsed:
    return _from_rdf(path, converted[0], RdfFormat.RDF_XML)[0], converted[1]


def _from_rdf(path: Path, text: str, syntax: Any) -> Parsed:
    try:
        parser = parse(text, syntax, base_iri=path.resolve().as_uri())
        triples = _triples(_unquoted(path, parser) if syntax == RdfFormat.N3 else parser)
    except SyntaxError as error:
        raise _malformed(path, error.lineno, syntax, error) from error
    return triples, dict(parser.prefixes)


def _unquoted(path: Path, quads: Iterable[Quad]) -> Iterator[Quad]:
    for quad in quads:
        if type(quad.graph_name) is BlankNode:
            raise OntokeelError(f"{path}: it has N3 formulas, which state nothing. Take them out.")
        yield quad


def _triples(quads: Iterable[Quad]) -> list[Triple]:
    return [quad.triple for quad in quads]


def _malformed(
    path: Path, line: int | None, syntax: RdfFormat, error: SyntaxError
) -> OntokeelError:
    place = f"{path}:{line}" if line else path
    return OntokeelError(f"{place}: this is not well-formed {syntax.name}: {error.msg}")


class _ByLine(io.BytesIO):
    def read(self, size: int | None = -1) -> bytes:
        return self.readline(size)
