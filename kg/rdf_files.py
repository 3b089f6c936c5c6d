"""Parsing RDF files."""

from pathlib import Path

from pyoxigraph import RdfFormat, Triple, parse

from kg.errors import OntokeelError
from kg.text_files import read_text


def read_rdf(path: Path) -> tuple[list[Triple], dict[str, str]]:
    """The triples of a file, from all its graphs, and the prefixes that it declares."""
    text = read_text(path)
    syntax = _syntax(path, text)
    try:
        parser = parse(text, syntax, base_iri=path.resolve().as_uri(), rename_blank_nodes=True)
        return [quad.triple for quad in parser], dict(parser.prefixes)
    except SyntaxError as error:
        place = f"{path}:{error.lineno}" if error.lineno else path
        raise OntokeelError(
            f"{place}: this is not well-formed {syntax.name}: {error.msg}"
        ) from error


def is_rdf(path: Path) -> bool:
    return path.suffix.lower() in {".jsonld", ".n3", ".nq", ".nt", ".owl", ".rdf", ".trig", ".ttl"}


def _syntax(path: Path, text: str) -> RdfFormat:
    # Protégé names its files .owl, whatever the syntax.
    if path.suffix.lower() == ".owl":
        is_xml = text.lstrip().startswith(("<?xml", "<rdf:", "<!"))
        return RdfFormat.RDF_XML if is_xml else RdfFormat.TURTLE
    if syntax := RdfFormat.from_extension(path.suffix.lower().lstrip(".")):
        return syntax
    raise OntokeelError(
        f"{path}: the name tells no RDF syntax. End it in .ttl, .nt, .nq, .trig, .rdf or .jsonld."
    )
