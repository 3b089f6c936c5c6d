"""The knowledge graph: one store, and all that can be done with it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import pyoxigraph as ox

from kg.domains import prefixes_of, saved_queries
from kg.draft import Draft
from kg.errors import OntokeelError, did_you_mean
from kg.export import export_rdf
from kg.facts import STATUSES, Fact, Status
from kg.listing import Listing
from kg.sources import document_names
from kg.sparql import run_query
from kg.store import Standing, Store
from ontokeel.answers import Answer
from ontokeel.inputs import Paths, listed, may_be_document

# What only writing and diagnosis need is imported there, so that reading starts at once.
if TYPE_CHECKING:
    from ontokeel.asking.desk import Desk
    from ontokeel.asking.merges import DoubtfulMerge
    from ontokeel.asking.replies import Reply
    from ontokeel.asking.scenarios import Scenario
    from ontokeel.diagnosis import Diagnosis
    from ontokeel.extraction import Progress
    from ontokeel.reports.report import Report
    from ontokeel.reports.validation import ValidationReport
    from ontokeel.reuse.api import Reuse
    from ontokeel.review.api import Review
    from ontokeel.run import Removal


class KnowledgeGraph:
    """A store folder. It is made by the first `extract` or `load`.

    Documents are known by their paths relative to `root`, by default the working directory.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     manual = Path(folder, "manual.txt")
    ...     _ = manual.write_text("Two hydraulic motors drive the screwjack.")
    ...     graph = KnowledgeGraph(Path(folder, "store"), root=folder)
    ...     report = graph.extract(manual, domain="flight-control")
    ...     [str(fact) for fact in graph.facts()]
    ['hydraulic motor drive screwjack']
    """

    def __init__(self, store: str | Path = "ontokeel-store", root: str | Path = ".") -> None:
        if "://" in str(store):
            raise OntokeelError(
                "--store is a URL, and this release keeps a store in a folder only."
            )
        self._store = Store(Path(store))
        self._root = Path(root)
        self._standing: Standing[Desk] = Standing(self._store)

    def extract(
        self,
        paths: Paths,
        domain: str | Path,
        *,
        scope: str = "",
        shapes: Paths | None = None,
        extractor: str = "hybrid",
        model: str | Path | None = None,
        encoder: str | None = None,
        lang: str | None = None,
        pdf_reader: str = "pdfium",
        text_column: str | Iterable[str] = (),
        columns: Mapping[str, str] | None = None,
        date_order: str | None = None,
        min_confidence: float | None = None,
        max_quarantined: float = 0.05,
        baseline: str | Path | None = None,
        prune: bool = False,
        report: str | Path | None = None,
        progress: "Progress" = lambda what, share: None,
    ) -> "Report":
        """Read files and folders, and store the facts that the gate accepts.

        A document that the store has already is replaced. The store remembers `shapes`, which add
        to the ontology's own, until it is given others; `[]` drops them. With `report`, the
        report's five forms are written to that folder. `columns` gives, for a property of cases
        such as `date`, its heading in tables of records.
        """
        from extractors.columns import ColumnChoice
        from extractors.opening import open_extractor
        from extractors.proposals import Proposer
        from extractors.reading.files import read_document
        from kg import names
        from ontokeel.extraction import check_pdf_reader, extract_files
        from ontokeel.reports.report import Report
        from ontokeel.reports.verdict import reporting_failure
        from ontokeel.run import Gating, Run, check_share

        with reporting_failure(Report, report):
            check_pdf_reader(pdf_reader)
            gating = Gating(_optional(shapes), max_quarantined, baseline, report)
            run = Run(self._store, self._root, domain, gating)
            files = run.find(listed(paths), may_be_document, prune)
            labeller = open_extractor(run.schema, extractor, model, encoder, lang)
            check_share("--min-confidence", min_confidence or 0)
            choice = ColumnChoice(columns or {}, date_order)
            proposer = Proposer(run.schema, labeller, min_confidence, names.scope(scope), choice)
            text_columns = [text_column] if isinstance(text_column, str) else list(text_column)
            read = partial(read_document, pdf_reader=pdf_reader, text_columns=text_columns)
            harvest = extract_files(files, labeller, proposer, read, progress)
            progress("validating", 1.0)
            return run.finish(harvest)

    def load(
        self,
        paths: Paths,
        domain: str | Path,
        *,
        shapes: Paths | None = None,
        max_quarantined: float = 0.0,
        baseline: str | Path | None = None,
        prune: bool = False,
        report: str | Path | None = None,
    ) -> "Report":
        """Take RDF files in through the gate. Each triple is a fact that cites its file."""
        from kg.rdf_files import is_rdf
        from ontokeel.extraction import load_files
        from ontokeel.reports.report import Report
        from ontokeel.reports.verdict import reporting_failure
        from ontokeel.run import Gating, Run

        with reporting_failure(Report, report):
            gating = Gating(_optional(shapes), max_quarantined, baseline, report)
            run = Run(self._store, self._root, domain, gating)
            return run.finish(load_files(run.find(listed(paths), is_rdf, prune)))

    def remove(self, documents: Paths) -> "Removal":
        """Take documents out, with the facts that no other supports."""
        from ontokeel.run import remove_documents

        return remove_documents(self._store, self._root, listed(documents))

    def documents(self) -> list[str]:
        with self._store.snapshot() as snapshot:
            return document_names(Draft(snapshot))

    def facts(self, status: Status = "accepted") -> list[Fact]:
        if status not in STATUSES:
            raise OntokeelError(f"{status}: there is no such status. Choose {', '.join(STATUSES)}.")
        with self._store.snapshot() as snapshot:
            return Listing(Draft(snapshot)).facts(status)

    def ready_queries(self) -> dict[str, str]:
        """The ontologies' competency questions in words, by the names that `query` takes."""
        with self._store.snapshot() as snapshot:
            return {name: words for name, (words, _) in saved_queries(Draft(snapshot)).items()}

    def query(
        self,
        sparql: str,
        bindings: Mapping[str, ox.NamedNode | ox.Literal] | None = None,
        *,
        allow_service: bool = False,
    ) -> Answer:
        """Run a query, with the usual prefixes declared. `bindings` gives variables their terms.

        The name of a competency question stands for its query.
        """
        with self._store.snapshot() as snapshot:
            prefixes, saved = prefixes_of(Draft(snapshot)), saved_queries(Draft(snapshot))
            if sparql in saved:
                sparql = saved[sparql][1]
            elif re.fullmatch(r"[\w-]+", sparql):
                raise OntokeelError(
                    f"{sparql}: this is neither SPARQL nor a ready query."
                    f"{did_you_mean(sparql, saved) or ' `ontokeel query` lists those.'}"
                )
            return Answer.of(run_query(snapshot, sparql, prefixes, bindings, allow_service))

    def validate(
        self,
        domain: str | Path | None = None,
        *,
        shapes: Paths = (),
        baseline: str | Path | None = None,
        strict: bool = False,
        report: str | Path | None = None,
    ) -> "ValidationReport":
        """Validate the accepted graph: by default against its own ontologies and shapes."""
        from ontokeel.validating import validate_store

        return validate_store(self._store, domain, listed(shapes), baseline, strict, report)

    def diagnose(self, alarm: str, scope: str | None = None) -> "Diagnosis":
        """Rank the suspects for an alarm message, and find the past cases that report it."""
        from ontokeel.diagnosis import diagnose

        with self._desk() as desk:
            return diagnose(desk, alarm, scope)

    def ask(self, question: str) -> "Reply":
        """Answer a question in English or Chinese, or say: no such node, or relation."""
        with self._desk() as desk:
            return desk.ask(question)

    def scenarios(self) -> dict[str, int]:
        """How many accepted facts each scenario has."""
        with self._desk() as desk:
            return desk.scenarios.counts()

    def scenario(self, name: str) -> "Scenario":
        """The facts and acts of the scenario, chapter or article that is closest to a name."""
        with self._desk() as desk:
            return desk.scenarios.closest(desk.understood(name))

    def doubtful_merges(self) -> list["DoubtfulMerge"]:
        """Pairs of entities that may be one."""
        from ontokeel.asking.merges import doubtful_merges

        with self._desk() as desk:
            return doubtful_merges(desk.lookup, desk.entities)

    @cached_property
    def review(self) -> "Review":
        """People's decisions on facts and entities."""
        from ontokeel.review.api import Review

        return Review(self._store)

    @cached_property
    def reuse(self) -> "Reuse":
        """The library of past investigation reports."""
        from ontokeel.reuse.api import Reuse

        return Reuse(self._store, self._root)

    def export(self, path: str | Path, to: str = "turtle") -> None:
        """Write the graph with its facts and evidence as `turtle`, `nquads` or `jsonld`."""
        if self._store.folder.resolve() in Path(path).resolve().parents:
            raise OntokeelError(f"{path}: this lies inside the store. Export to another place.")
        with self._store.snapshot() as snapshot:
            export_rdf(snapshot, to, Path(path))

    @contextmanager
    def _desk(self) -> Iterator["Desk"]:
        from ontokeel.asking.desk import Desk
        from ontokeel.asking.lookup import Lookup

        with self._standing.of(lambda snapshot: Desk(Lookup(snapshot))) as desk:
            yield desk


def _optional(paths: Paths | None) -> list[Path] | None:
    return None if paths is None else listed(paths)
