"""Finding the local file for an IRI that an ontology names. Nothing is ever fetched."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from urllib.request import url2pathname

from kg.errors import OntokeelError
from kg.rdf_files import is_rdf, read_rdf
from kg.vocabulary import OWL, RDF

BASE = "https://w3id.org/ontokeel/"

_PACKAGED = Path(__file__).parent / "bundled"
BUNDLED = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parent.parent
_CATALOG = "catalog-v001.xml"
_LARGEST_NEIGHBOUR = 1 << 26


def locate(iri: str, *wanted_by: Path) -> Path | None:
    """By the catalogs beside the wanting files, the IRI itself, or a neighbour's own header."""
    folders = list(dict.fromkeys(path.parent for path in wanted_by))
    places = (
        *(_in_catalog(folder / _CATALOG, iri, set()) for folder in folders),
        _by_itself(iri),
        *(_among_neighbours(folder, iri) for folder in folders),
    )
    return next((path for place in places for path in place if path.is_file()), None)


def same_ontology(one: str, other: str) -> bool:
    return one.rstrip("#/") == other.rstrip("#/")


def _in_catalog(catalog: Path, iri: str, seen: set[Path]) -> Iterator[Path]:
    if catalog in seen or not catalog.is_file():
        return
    from kg.xml_files import read_xml

    seen.add(catalog)
    for entry in read_xml(catalog).root.iter("{*}uri", "{*}rewriteURI", "{*}nextCatalog"):
        said = {name: value.replace("\\", "/") for name, value in entry.items()}
        base = urljoin(catalog.resolve().as_uri(), entry.base or "")
        # Protégé marks so the entries for an IRI that several files have.
        if same_ontology(said.get("name", "").removeprefix("duplicate:"), iri):
            yield from _file(urljoin(base, said.get("uri")))
        elif (start := said.get("uriStartString")) and iri.startswith(start):
            yield from _file(urljoin(base, said.get("rewritePrefix", "") + iri[len(start) :]))
        for following in _file(urljoin(base, said["catalog"])) if "catalog" in said else ():
            yield from _in_catalog(following, iri, seen)


def _by_itself(iri: str) -> Iterator[Path]:
    yield from _file(iri)
    if iri.startswith(BASE):
        name = iri.removeprefix(BASE)
        path = BUNDLED / (name if name.startswith("shapes/") else f"ontology/{name}")
        yield path.with_suffix(path.suffix or ".ttl")


def _among_neighbours(folder: Path, iri: str) -> Iterator[Path]:
    hint = iri.rstrip("#/").rpartition("/")[2].encode()
    for path in filter(is_rdf, sorted(folder.iterdir())):
        # A neighbour that cannot be read is not the ontology's fault.
        with suppress(OntokeelError, OSError):
            is_likely = path.stat().st_size < _LARGEST_NEIGHBOUR and hint in path.read_bytes()
            if is_likely and any(same_ontology(own, iri) for own in _own_iris(path)):
                yield path


def _own_iris(path: Path) -> Iterator[str]:
    for subject, predicate, value in read_rdf(path)[0]:
        if (predicate, value) == (RDF.type, OWL.Ontology):
            yield subject.value
        elif predicate == OWL.versionIRI:
            yield value.value


def _file(iri: str) -> Iterator[Path]:
    # With a host, Windows would open a share on the network.
    if (parts := urlsplit(iri)).scheme == "file" and parts.netloc in ("", "localhost"):
        yield Path(url2pathname(parts.path))
