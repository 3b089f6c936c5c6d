"""The syntaxes of OWL that are not RDF, turned into RDF/XML by horned-owl."""

import re
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from kg.errors import OntokeelError

OwlSyntax = Literal["owx", "ofn", "omn"]

_NAMES = {"owx": "OWL/XML", "ofn": "OWL functional syntax", "omn": "Manchester syntax"}


def as_rdf_xml(
    path: Path, content: bytes, syntax: OwlSyntax, line_at: Callable[[int], int | None]
) -> tuple[str, dict[str, str]]:
    """The same axioms as RDF/XML, and the prefixes. `line_at` takes a position in `content`."""
    if not find_spec("pyhornedowl"):
        raise OntokeelError(
            f"{path}: it is in {_NAMES[syntax]}. Install ontokeel's owl extra, or save Turtle."
        )
    from pyhornedowl import open_ontology_from_string

    try:
        ontology = open_ontology_from_string(content.decode(), syntax)
        return ontology.save_to_string("rdf"), dict(iter(ontology.prefix_mapping))
    except ValueError as error:
        position = re.search(r"Byte(?:Position|Span)\((\d+)", str(error))
        place = f"{path}:{line_at(int(position[1]))}" if position else path
        raise OntokeelError(
            f"{place}: this is not well-formed {_NAMES[syntax]}: {_cause(str(error))}."
        ) from error


def _cause(message: str) -> str:
    """The library gives its errors as Rust prints them for debugging."""
    if expected := re.search(r"positives: \[(.+?)\]", message):
        return f"expected {expected[1].replace('Kw', '').replace('EOI', 'the end')}"
    said = re.search(r'"(.+)"', message)
    return said[1] if said else message
