"""The first half of the cyclic method: a dictionary of the terms that documents use."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from rdflib import OWL, RDF, SKOS, Literal, URIRef

from extractors.mining.terms import MinedTerm, mine_terms
from extractors.reading.files import read_document
from kg.errors import OntokeelError
from kg.ontology import OK
from kg.saving import write_new
from ontokeel.authoring.turtle import Turtle
from ontokeel.inputs import Paths, find_files, listed, may_be_document
from ontokeel.reports.verdict import Skipped

_FORMS = {".ttl": "skos", ".owl": "skos", ".txt": "jieba", ".dict": "jieba"}


@dataclass(frozen=True)
class Passages:
    texts: list[str]
    places: list[str]
    skipped: list[Skipped]

    @staticmethod
    def read(paths: Paths, text_columns: str | Sequence[str] = ()) -> "Passages":
        passages = Passages([], [], [])
        for name, path in find_files(listed(paths), Path(), may_be_document).items():
            try:
                document = read_document(path, text_columns=text_columns)
            except OntokeelError as error:
                passages.skipped.append(Skipped.of_error(name, path, error))
                continue
            passages.skipped.extend(Skipped(name, *page) for page in document.unread_pages.items())
            passages.texts.extend(each.text[each.lead_in :] for each in document.sentences)
            passages.places.extend([name] * len(document.sentences))
        if not passages.texts:
            causes = "".join(f" {each}" for each in passages.skipped[:3])
            raise OntokeelError(f"{', '.join(map(str, listed(paths)))}: no text was read.{causes}")
        return passages

    def quote(self, indexes: Iterable[int]) -> str:
        """The one that is nearest to a line in length, with its document."""
        index = min(indexes, key=lambda index: abs(len(self.texts[index]) - 100))
        return f"“{self.texts[index][:400]}” ({self.places[index]})"


@dataclass(frozen=True)
class Dictionary:
    terms: list[MinedTerm]
    """The best first."""
    passages: Passages

    def write(self, path: str | Path) -> None:
        """As SKOS to a .ttl file, or as a jieba dictionary to a .txt file. No file is replaced."""
        path = Path(path)
        write_new(path, self._as_skos(path.stem) if form_of(path) == "skos" else self._as_jieba())

    def _as_jieba(self) -> str:
        """With no frequency, jieba works out one that is sure to keep the term whole."""
        return "".join(f"{term.term} n\n" for term in self.terms)

    def _as_skos(self, name: str) -> str:
        iri = URIRef(f"http://example.org/{quote(name, safe='')}")
        turtle = Turtle({"": f"{iri}#"})
        turtle.add(iri, {RDF.type: (OWL.Ontology, SKOS.ConceptScheme)})
        for term in self.terms:
            said = entry_of(term, self.passages) | {SKOS.inScheme: iri}
            turtle.add(term_iri(f"{iri}#", term.term), said)
        return str(turtle)


def find_terms(
    paths: Paths, *, general: Paths = (), text_column: str | Sequence[str] = (), top: int = 200
) -> Dictionary:
    """Mine documents for their domain's terms, in Chinese and English.

    `general` is text of no domain: what is as common there is left out.
    """
    if top < 1:
        raise OntokeelError(f"--top is {top}, and must be 1 or more.")
    passages = Passages.read(paths, text_column)
    contrast = Passages.read(general) if listed(general) else Passages([], [], [])
    passages.skipped.extend(contrast.skipped)
    return Dictionary(mine_terms(passages.texts, contrast.texts)[:top], passages)


def form_of(path: Path) -> str:
    if path.suffix.lower() not in _FORMS:
        raise OntokeelError(f"{path}: end the name in .ttl for SKOS, or in .txt for jieba.")
    return _FORMS[path.suffix.lower()]


def entry_of(term: MinedTerm, passages: Passages) -> dict[URIRef, object]:
    return {
        RDF.type: (OK.Term, SKOS.Concept),
        SKOS.prefLabel: Literal(term.term, term.language),
        OK.occurrences: Literal(term.count),
        SKOS.example: Literal(passages.quote(term.sentences)),
    }


def term_iri(namespace: str, words: str) -> URIRef:
    return URIRef(namespace + "-".join("".join(c if c.isalnum() else " " for c in words).split()))
