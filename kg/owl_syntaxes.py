"""The syntaxes of OWL that are not RDF, turned into RDF/XML by horned-owl.

Where horned-owl reads a file otherwise than the OWL API that Protégé wrote it with, the file is
reworded first.
"""

import re
from collections.abc import Callable
from importlib.util import find_spec
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kg.errors import OntokeelError, needs_extra
from kg.vocabulary import PREFIXES

if TYPE_CHECKING:
    from kg.xml_files import Xml

Converted = tuple[str, dict[str, str]]
"""RDF/XML, and the prefixes."""

_NAMES = {"owx": "OWL/XML", "ofn": "OWL functional syntax", "omn": "Manchester syntax"}
_UNDECLARED = {name: PREFIXES[name] for name in ("owl", "rdf", "rdfs", "xsd")} | {
    "swrlb": "http://www.w3.org/2003/11/swrlb#"
}
_WITH_TEXT = ("{*}Literal", "{*}IRI", "{*}AbbreviatedIRI", "{*}Import")
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_ABSOLUTE = re.compile(r"[A-Za-z][\w+.-]*:")
_FLOAT_SUFFIX = re.compile(r'(?<=#float">)([-+\d.eE]+)[fF](?=<)')


def from_owl_text(path: Path, text: str, syntax: str) -> Converted:
    form = "Prefix: {}: <{}> " if syntax == "omn" else "Prefix({}:=<{}>) "
    lacking = (name for name in _UNDECLARED if not re.search(rf"Prefix\W+{name}:", text))
    content = ("".join(form.format(name, _UNDECLARED[name]) for name in lacking) + text).encode()
    return _converted(path, content, syntax, lambda at: content.count(b"\n", 0, at) + 1)


def from_owl_xml(path: Path, xml: "Xml") -> Converted:
    base = xml.root.get(_XML_BASE) or xml.root.get("ontologyIRI") or path.resolve().as_uri()
    # On a <Literal/> it would read on without end.
    for element in xml.root.iter(*_WITH_TEXT):
        element.text = element.text or ""
    for element in xml.root.iter():
        if (iri := element.get("IRI")) is not None and not _ABSOLUTE.match(iri):
            element.set("IRI", base + iri)
    for element in xml.root.iter("{*}IRI"):
        if not _ABSOLUTE.match(iri := str(element.text).strip()):
            element.text = base + iri
    return _converted(path, xml.plain, "owx", xml.line_at)


def _converted(
    path: Path, content: bytes, syntax: Any, line_at: Callable[[int], int | None]
) -> Converted:
    if not find_spec("pyhornedowl"):
        raise OntokeelError(f"{path}: it is in {_NAMES[syntax]}, which {needs_extra('owl')}")
    from pyhornedowl import open_ontology_from_string

    try:
        ontology = open_ontology_from_string(content.decode(), syntax)
        _add_disjoint_pairs(ontology)
        written = ontology.save_to_string("rdf")
    except ValueError as error:
        position = re.search(r"Byte(?:Position|Span)\((\d+)", str(error))
        place = f"{path}:{line_at(int(position[1]))}" if position else path
        raise OntokeelError(
            f"{place}: this is not well-formed {_NAMES[syntax]}: {_cause(str(error), content)}."
        ) from error
    return _FLOAT_SUFFIX.sub(r"\1", written), dict(iter(ontology.prefix_mapping))


def _add_disjoint_pairs(ontology: Any) -> None:
    """Of a group, its RDF writer would keep only the pairs with the first member."""
    from pyhornedowl.model import DisjointClasses, DisjointDataProperties, DisjointObjectProperties

    kinds = (DisjointClasses, DisjointObjectProperties, DisjointDataProperties)
    for axiom in (each.component for each in ontology.get_axioms()):
        for pair in combinations(axiom.first[1:], 2) if isinstance(axiom, kinds) else ():
            ontology.add_axiom(type(axiom)(list(pair)))


def _cause(message: str, content: bytes) -> str:
    """The library gives its errors as Rust prints them for debugging."""
    if expected := re.search(r"positives: \[(.+?)\]", message):
        return f"expected {expected[1].replace('Kw', '').replace('EOI', 'the end')}"
    said, span = re.search(r'"(.+)"', message), re.search(r"ByteSpan\((\d+)\.\.(\d+)", message)
    where = (
        f" at {content[int(span[1]) : int(span[2])][:60].decode(errors='replace')}" if span else ""
    )
    return (said[1] if said else message) + where
