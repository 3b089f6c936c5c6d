"""The knowledge graph: one store, and all that can be done with it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyoxigraph as ox

from kg.domains import prefixes_of, saved_queries
from kg.draft import Draft, Snapshot
from kg.errors import OntokeelError, did_you_mean
from kg.export import NEO4J_FORMS, RDF_FORMS, export_rdf
from kg.facts import STATUSES, Fact, Status
from kg.folder_store import FolderStore
from kg.listing import Listing
from kg.places import Place, open_store
from kg.sources import document_names
from kg.sparql import Results, run_query, unused_terms
from kg.store import Standing
from ontokeel.answers import Answer
from ontokeel.inputs import Documents, Paths, listed, may_be_document

# What only writing and diagnosis need is imported there, so that reading starts at once.
if TYPE_CHECKING:
    from ontokeel.asking.desk import Desk
    from ontokeel.asking.merges import DoubtfulMerge
    from ontokeel.asking.replies import Reply
    from ontokeel.asking.scenarios import Scenario
    from ontokeel.diagnosis import Diagnosis
    from ontokeel.exploring.api import Explorer
    from ontokeel.harvest import Progress
    from ontokeel.reports.report import Report
    from ontokeel.reports.validation import ValidationReport
    from ontokeel.reuse.api import Reuse
    from ontokeel.review.api import Review
    from ontokeel.run import Removal


class KnowledgeGraph:
    """A store: a folder, or a SPARQL server. It is made by the first `extract` or `load`.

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

    def __init__(self, store: Place = "ontokeel-store", root: str | Path = ".") -> None:
        self.place, self.root = store, Path(root)
        self.store = open_store(store)
        self._latest = Standing(self.store, lambda snapshot: snapshot)
        self._desk = Standing(self.store, _desk_of)

    def extract(
        self,
        paths: Documents,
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
        thorough: bool = False,
        max_quarantined: float = 0.05,
        baseline: str | Path | None = None,
        prune: bool = False,
        report: str | Path | None = None,
        workers: int = 1,
        scheduler: str | None = None,
        progress: "Progress" = lambda what, share: None,
    ) -> "Report":
        """Read files and folders, and store the facts that the gate accepts.

        A document that the store has is replaced, unless it would come out the same.
        The store remembers `shapes`, which add
        to the ontology's own, until it is given others; `[]` drops them. With `report`, the
        report's five forms are written to that folder. `columns` gives, for a property of cases
        such as `date`, its heading in tables of records.
        """
        from kg import names
        from ontokeel.extraction.method import Extraction, Method
        from ontokeel.extraction.pending import Pending
        from ontokeel.extraction.spreading import extract_files
        from ontokeel.reports.report import Report
        from ontokeel.reports.verdict import reporting_failure
        from ontokeel.run import Gating, Run, check_share

        method = Method(
            scope=names.scope(scope),
            extractor=extractor,
            model=Path(model) if model else None,
            encoder=encoder,
            lang=lang,
            pdf_reader=pdf_reader,
            text_columns=text_column if isinstance(text_column, str) else list(text_column),
            columns=dict(columns or {}),
            date_order=date_order,
            min_confidence=min_confidence,
            thorough=thorough,
        )
        with reporting_failure(Report, report):
            check_share("--min-confidence", min_confidence or 0)
            gating = Gating(_optional(shapes), max_quarantined, baseline, report)
            run, pending = Run(self.store, self.root, domain, gating), Pending(self.store)
            files = run.find(paths, may_be_document, prune)
            extraction = Extraction(run.schema, method)
            harvest = extract_files(
                files, extraction, run.domain, pending, workers, scheduler, progress
            )
            progress("validating", 1.0)
            outcome = run.finish(harvest)
        pending.clear()
        return outcome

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
        from ontokeel.harvest import load_files
        from ontokeel.reports.report import Report
        from ontokeel.reports.verdict import reporting_failure
        from ontokeel.run import Gating, Run

        with reporting_failure(Report, report):
            gating = Gating(_optional(shapes), max_quarantined, baseline, report)
            run = Run(self.store, self.root, domain, gating)
            return run.finish(load_files(run.find(paths, is_rdf, prune)))

    def remove(self, documents: Paths) -> "Removal":
        """Take documents out, with the facts that no other supports."""
        from ontokeel.run import remove_documents

        return remove_documents(self.store, self.root, listed(documents))

    def documents(self) -> list[str]:
        with self.store.snapshot() as snapshot:
            return document_names(Draft(snapshot))

    def facts(self, status: Status = "accepted") -> list[Fact]:
        if status not in STATUSES:
            raise OntokeelError(f"{status}: there is no such status. Choose {', '.join(STATUSES)}.")
        with self.store.snapshot() as snapshot:
            return Listing(Draft(snapshot)).facts(status)

    def ready_queries(self) -> dict[str, str]:
        """The ontologies' competency questions in words, by the names that `query` takes."""
        with self.store.snapshot() as snapshot:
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
        with self.results(sparql, bindings, allow_service=allow_service) as results:
            return Answer.of(results)

    @contextmanager
    def results(
        self,
        sparql: str,
        bindings: Mapping[str, ox.NamedNode | ox.Literal] | None = None,
        **options: Any,
    ) -> Iterator[Results]:
        """As `query`, but as pyoxigraph gives them: one by one, and ready to serialise."""
        with self._latest.shared() as snapshot:
            prefixes, saved = prefixes_of(Draft(snapshot)), saved_queries(Draft(snapshot))
            if sparql in saved:
                sparql = saved[sparql][1]
            elif re.fullmatch(r"[\w-]+", sparql):
                raise OntokeelError(
                    f"{sparql}: this is neither SPARQL nor a ready query of the store's domains."
                    f"{did_you_mean(sparql, saved) or ' `ontokeel query` lists those.'}"
                )
            yield run_query(snapshot, sparql, prefixes, bindings, **options)

    def unused_terms(self, sparql: str) -> list[str]:
        """The prefixed names of a query that no triple has. They may be why it finds nothing."""
        with self._latest.shared() as snapshot:
            return unused_terms(snapshot, sparql, prefixes_of(Draft(snapshot)))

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

        return validate_store(self.store, domain, listed(shapes), baseline, strict, report)

    def diagnose(self, alarm: str, scope: str | None = None) -> "Diagnosis":
        """Rank the suspects for an alarm message, and find the past cases that report it."""
        from ontokeel.diagnosis import diagnose

        with self._desk.alone() as desk:
            return diagnose(desk, alarm, scope)

    def ask(self, question: str, scope: str | None = None) -> "Reply":
        """Answer a question in English or Chinese, or say: no such node, or relation."""
        with self._desk.alone() as desk:
            return desk.ask(question, scope)

    def consult(self, text: str) -> "Reply | Diagnosis | Scenario":
        """Take some words as a question, an alarm or a scenario, whichever they are."""
        from ontokeel.consulting import consult

        with self._desk.alone() as desk:
            return consult(desk, text)

    def scenarios(self) -> dict[str, int]:
        """How many accepted facts each scenario has."""
        with self._desk.alone() as desk:
            return desk.scenarios.counts()

    def scenario(self, name: str) -> "Scenario":
        """The facts and acts of the scenario, chapter or article that is closest to a name."""
        with self._desk.alone() as desk:
            return desk.scenarios.closest(desk.understood(name))

    def doubtful_merges(self) -> list["DoubtfulMerge"]:
        """Pairs of entities that may be one."""
        from ontokeel.asking.merges import doubtful_merges

        with self._desk.alone() as desk:
            return doubtful_merges(desk.lookup, desk.entities)

    @cached_property
    def explore(self) -> "Explorer":
        """Search, neighbours and the overview."""
        from ontokeel.exploring.api import Explorer

        return Explorer(self.store)

    @cached_property
    def review(self) -> "Review":
        """People's decisions on facts and entities."""
        from ontokeel.review.api import Review

        return Review(self.store)

    @cached_property
    def reuse(self) -> "Reuse":
        """The library of past investigation reports."""
        from ontokeel.reuse.api import Reuse

        return Reuse(self.store, self.root)

    def export(
        self,
        target: str | Path,
        to: str = "turtle",
        *,
        vocabulary: str | None = None,
        mapping: str | Path | None = None,
        database: str | None = None,
        name: str | None = None,
    ) -> dict[str, int]:
        """Write the graph with its evidence as `turtle`, `nquads` or `jsonld`, or for Neo4j.

        For that, `to` is `cypher`, `neo4j-csv` with a folder, or `neo4j` with a Bolt URL, and the
        counts of nodes and relationships come back.
        """
        if (to := to.lower()) not in (forms := (*RDF_FORMS, *NEO4J_FORMS)):
            raise OntokeelError(f"{to}: there is no such form. Choose {', '.join(forms)}.")
        if to != "neo4j":
            self._check_outside(Path(target))
        with self.store.snapshot() as snapshot:
            if to in RDF_FORMS:
                export_rdf(snapshot, to, Path(target))
                return {}

            from kg.neo4j.export import Neo4jOptions, export_neo4j

            options = Neo4jOptions(name or self.store.name, vocabulary, mapping, database)
            return export_neo4j(snapshot, to, str(target), options)

    def backup(self, path: str | Path) -> None:
        """Write all that the store holds as N-Quads, while readers and writers go on."""
        from kg.backup import write_backup

        self._check_outside(Path(path))
        with self.store.snapshot() as snapshot:
            write_backup(snapshot, Path(path))

    def restore(self, path: str | Path) -> None:
        """Make this store, which must be new, from a backup."""
        from kg.backup import restore_backup

        restore_backup(Path(path), self.store)

    def _check_outside(self, path: Path) -> None:
        if isinstance(self.store, FolderStore) and path.resolve().is_relative_to(
            self.store.folder.resolve()
        ):
            raise OntokeelError(f"{path}: this lies inside the store. Write to another place.")


def _desk_of(snapshot: Snapshot) -> "Desk":
    from ontokeel.asking.desk import Desk
    from ontokeel.asking.lookup import Lookup

    return Desk(Lookup(snapshot))


def _optional(paths: Paths | None) -> list[Path] | None:
    return None if paths is None else listed(paths)
