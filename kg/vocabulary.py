"""The IRIs that the store uses, and how new ones are derived."""

import hashlib
import re

from pyoxigraph import NamedNode

PREFIXES = {
    "column": "https://w3id.org/ontokeel/column#",
    "dcterms": "http://purl.org/dc/terms/",
    "oa": "http://www.w3.org/ns/oa#",
    "ok": "https://w3id.org/ontokeel/core#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "sh": "http://www.w3.org/ns/shacl#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
ID = "https://w3id.org/ontokeel/id/"


class Namespace:
    """Gives `RDF.type` and the like as the store's terms."""

    def __init__(self, base: str) -> None:
        self._base = base

    def __getattr__(self, name: str) -> NamedNode:
        if name.startswith("_"):
            raise AttributeError(name)
        term = self.__dict__[name] = NamedNode(self._base + name)
        return term


DCTERMS, OA, OK, OWL, PROV, RDF, RDFS, SH, SKOS, XSD = (
    Namespace(PREFIXES[prefix]) for prefix in "dcterms oa ok owl prov rdf rdfs sh skos xsd".split()
)

CAPTIONS = (RDFS.label, SKOS.altLabel, OK.scope)
"""What the store says of an entity with no fact behind it."""

# The store's own bookkeeping lives in named graphs, which a plain query does not see.
STORE = "https://w3id.org/ontokeel/store#"
PRIVATE = Namespace(STORE)
LEDGER = PRIVATE.ledger


def derived(kind: str, *parts: object) -> NamedNode:
    """An IRI that follows from its parts alone, so that every run gives the same one."""
    content = "\0".join(map(str, parts)).encode(errors="surrogatepass")
    return NamedNode(f"{ID}{kind}-{hashlib.blake2b(content, digest_size=10).hexdigest()}")


def decision_node(number: int) -> NamedNode:
    """Where the ledger keeps an entry of the log of decisions."""
    return derived("log", number)


def local_name(iri: str) -> str:
    return re.split(r"[#/:]", iri.rstrip("#/"))[-1]


def namespace(iri: str) -> str:
    return re.sub(r"[^#/:]*$", "", iri)


def is_core(iri: str) -> bool:
    """Whether a term is the core's or a standard's, and so no domain's own."""
    return str(iri).startswith(tuple(PREFIXES.values()))


def is_record(iri: str) -> bool:
    """Whether an IRI is that of a fact, a piece of evidence or the like, and not of an entity."""
    return iri.startswith(ID) and "/" not in iri.removeprefix(ID)
