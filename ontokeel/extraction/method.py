"""All that decides what a document gives, and the work on one document."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

import extractors
import kg
from extractors.cases import contexts
from extractors.columns import ColumnChoice
from extractors.labelled import Labelled
from extractors.opening import bundled_models, open_extractor
from extractors.proposals import Proposer
from extractors.reading.document import Document
from extractors.reading.files import PDF_READERS, read_document
from kg.errors import OntokeelError, needs_extra
from kg.schema import Schema
from ontokeel.harvest import Harvest
from ontokeel.reports.verdict import Skipped


@dataclass(frozen=True)
class Method:
    """The options of `extract` that bear on one document."""

    scope: str = ""
    extractor: str = "hybrid"
    model: Path | None = None
    encoder: str | None = None
    lang: str | None = None
    pdf_reader: str = "pdfium"
    text_columns: str | Sequence[str] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    date_order: str | None = None
    min_confidence: float | None = None
    thorough: bool = False


class Extraction:
    def __init__(self, schema: Schema, method: Method) -> None:
        _check_pdf_reader(method.pdf_reader)
        self.schema, self.method = schema, method
        choice = method.extractor, method.model, method.encoder, method.lang
        self._extractor = open_extractor(schema, *choice, only_relations=not method.thorough)
        self.notes = list(self._extractor.notes)
        columns = ColumnChoice(method.columns, method.date_order)
        self._proposer = Proposer(
            schema, self._extractor, method.min_confidence, method.scope, columns
        )

    def harvest(
        self, name: str, path: Path, progress: Callable[[float], None] = lambda share: None
    ) -> Harvest:
        try:
            document = read_document(path, self.method.pdf_reader, self.method.text_columns)
            cells = self._proposer.cells_of(document)
        except OntokeelError as error:
            return Harvest(skipped=[Skipped.of_error(name, path, error)])
        harvest = Harvest(skipped=[Skipped(name, *each) for each in document.unread_pages.items()])
        if pages := ", ".join(map(str, document.figure_pages)):
            harvest.notes.append(f"{name}: pictures are not read, and fill pages {pages}.")

        sentences, texts = [each.text for each in document.sentences], list[Labelled]()
        for text in self._extractor.label(sentences, contexts(document)):
            texts.append(text)
            progress(len(texts) / len(sentences))
        harvest.skipped += _left_unread(name, document, texts)
        if count := sum(not text.unread for text in texts):
            harvest.sources = [self._proposer.source(name, document, texts, cells)]
            harvest.pages, harvest.sentences = document.pages, count
        return harvest

    def fingerprint(self, name: str, path: Path) -> str:
        """Equal wherever the harvest is sure to be. Empty for a file that cannot be read."""
        try:
            return _digest([path], f"{name} {self._digest}") if path.is_file() else ""
        except OSError:
            return ""

    @cached_property
    def _digest(self) -> str:
        """The code counts too, since a new release or an edited rule may read a text otherwise."""
        model, ontology = self.method.model, self.schema.ontology
        folders = [model] if model else bundled_models(ontology)
        code = (Path(package.__file__ or "").parent for package in (extractors, kg))
        files = [
            *(file for folder in folders for file in sorted(folder.iterdir()) if file.is_file()),
            *(file for folder in code for file in sorted(folder.rglob("*.py"))),
        ]
        options = vars(self.method) | {"model": self._extractor.name, "encoder": None}
        return _digest(files, json.dumps([ontology.digest, options], sort_keys=True))


def _digest(files: Sequence[Path], besides: str) -> str:
    total = hashlib.sha256(besides.encode())
    for path in files:
        with path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()[:32]


def _left_unread(name: str, document: Document, texts: Sequence[Labelled]) -> list[Skipped]:
    pairs = zip(document.sentences, texts, strict=True)
    unread = Counter((sentence.page, text.unread) for sentence, text in pairs if text.unread)
    if texts and unread.total() == len(texts):
        return [Skipped(name, None, f"{texts[0].unread}.")]
    return [
        Skipped(name, page, f"{n} sentence(s) were left out: {why}.")
        for (page, why), n in unread.items()
    ]


def _check_pdf_reader(name: str) -> None:
    if name not in PDF_READERS:
        raise OntokeelError(
            f"{name}: there is no such PDF reader. Choose {' or '.join(PDF_READERS)}."
        )
    if name == "pdfminer" and not find_spec("pdfminer"):
        raise OntokeelError(f"--pdf-reader pdfminer {needs_extra('pdfminer')}")
