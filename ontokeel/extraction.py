"""From files to proposed facts. Nothing here touches a store."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from extractors.cases import contexts
from extractors.labelled import Extractor, Labelled
from extractors.proposals import Proposer
from extractors.reading.document import Document
from extractors.reading.files import PDF_READERS
from kg.errors import OntokeelError
from kg.facts import Source
from kg.loading import read_source
from ontokeel.reports.verdict import Skipped

Progress = Callable[[str, float], None]
"""Told what is being worked on, and which share of all the work is done."""


@dataclass
class Harvest:
    """What the files of a run gave."""

    sources: list[Source] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    pages: int = 0
    sentences: int = 0


def extract_files(
    files: Mapping[str, Path],
    extractor: Extractor,
    proposer: Proposer,
    read: Callable[[Path], Document],
    progress: Progress,
) -> Harvest:
    harvest = Harvest(notes=list(extractor.notes))
    sizes = {
        name: 1 + (path.stat().st_size if path.is_file() else 0) for name, path in files.items()
    }
    total, done = sum(sizes.values()), 0

    def labelled(name: str, document: Document) -> Iterator[Labelled]:
        texts = [sentence.text for sentence in document.sentences]
        for count, text in enumerate(extractor.label(texts, contexts(document)), 1):
            progress(name, (done + sizes[name] * count / len(texts)) / total)
            yield text

    for name, path in files.items():
        progress(name, done / total)
        try:
            document = read(path)
            cells = proposer.cells_of(document)
        except OntokeelError as error:
            harvest.skipped.append(Skipped.of_error(name, path, error))
        else:
            harvest.skipped += [Skipped(name, *page) for page in document.unread_pages.items()]
            if document.figure_pages:
                pages = ", ".join(map(str, document.figure_pages))
                harvest.notes.append(f"{name}: pictures are not read, and fill pages {pages}.")
            if document.sentences:
                texts = list(labelled(name, document))
                harvest.skipped += _in_other_languages(name, document, texts)
                if read_count := sum(not text.unread for text in texts):
                    harvest.sources.append(proposer.source(name, document, texts, cells))
                    harvest.pages += document.pages
                    harvest.sentences += read_count
        done += sizes[name]
    return harvest


def _in_other_languages(name: str, document: Document, texts: Sequence[Labelled]) -> list[Skipped]:
    pairs = zip(document.sentences, texts, strict=True)
    unread = Counter((sentence.page, text.unread) for sentence, text in pairs if text.unread)
    if unread.total() == len(texts):
        return [Skipped(name, None, f"{texts[0].unread}.")]
    return [
        Skipped(name, page, f"{n} sentence(s) were left out: {why}.")
        for (page, why), n in unread.items()
    ]


def load_files(files: Mapping[str, Path]) -> Harvest:
    harvest = Harvest()
    for name, path in files.items():
        try:
            source, left_out = read_source(path, name)
        except OntokeelError as error:
            harvest.skipped.append(Skipped.of_error(name, path, error))
            continue
        harvest.sources.append(source)
        if left_out:
            harvest.notes.append(
                f"{name}: {left_out} triples are declarations or an export's own records, "
                "not statements about entities, and were left out."
            )
    return harvest


def check_pdf_reader(name: str) -> None:
    if name not in PDF_READERS:
        raise OntokeelError(
            f"{name}: there is no such PDF reader. Choose {' or '.join(PDF_READERS)}."
        )
    if name == "pdfminer" and not find_spec("pdfminer"):
        raise OntokeelError(
            "pdfminer.six is not installed. Install ontokeel with its pdfminer extra."
        )
