"""The knowledge graph: one store, and all that can be done with it."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import pyoxigraph as ox

from kg.domains import prefixes_of
from kg.draft import Draft
from kg.errors import OntokeelError
from kg.export import export_rdf
from kg.facts import STATUSES, Fact, Status
from kg.listing import Listing
from kg.sources import document_names
from kg.sparql import run_query
from kg.store import Store
from ontokeel.answers import Answer

# What only writing and diagnosis need is imported there, so that reading starts at once.
if TYPE_CHECKING:
    from ontokeel.diagnosis import Diagnosis
    from ontokeel.extraction import Progress
    from ontokeel.reports.report import Report
    from ontokeel.run import Removal

Paths = str | Path | Iterable[str | Path]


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
        pdf_reader: str = "pdfium",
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
        report's five forms are written to that folder.
        """
        from extractors.opening import open_extractor
        from extractors.proposals import Proposer
        from kg import names
        from ontokeel.extraction import check_pdf_reader, extract_files
        from ontokeel.inputs import may_be_document
        from ontokeel.run import Run, check_share, reporting_failure

        with reporting_failure(report):
            check_pdf_reader(pdf_reader)
            run = Run(
                self._store,
                self._root,
                domain,
                _optional(shapes),
                max_quarantined,
                baseline,
                report,
            )
            files = run.find(_listed(paths), may_be_document, prune)
            labeller = open_extractor(run.schema, extractor, model, encoder)
            threshold = labeller.min_confidence if min_confidence is None else min_confidence
            check_share("--min-confidence", threshold)
            proposer = Proposer(run.schema, labeller.name, threshold, names.scope(scope))
            harvest = extract_files(files, labeller, proposer, pdf_reader, progress)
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
        from ontokeel.run import Run, reporting_failure

        with reporting_failure(report):
            run = Run(
                self._store,
                self._root,
                domain,
                _optional(shapes),
                max_quarantined,
                baseline,
                report,
            )
            return run.finish(load_files(run.find(_listed(paths), is_rdf, prune)))

    def remove(self, documents: Paths) -> "Removal":
        """Take documents out, with the facts that no other supports."""
        from ontokeel.run import remove_documents

        return remove_documents(self._store, self._root, _listed(documents))

    def documents(self) -> list[str]:
        with self._store.snapshot() as snapshot:
            return document_names(Draft(snapshot))

    def facts(self, status: Status = "accepted") -> list[Fact]:
        if status not in STATUSES:
            raise OntokeelError(f"{status}: there is no such status. Choose {', '.join(STATUSES)}.")
        with self._store.snapshot() as snapshot:
            return Listing(Draft(snapshot)).facts(status)

    def query(
        self,
        sparql: str,
        bindings: Mapping[str, ox.NamedNode | ox.Literal] | None = None,
        *,
        allow_service: bool = False,
    ) -> Answer:
        """Run a query, with the usual prefixes declared. `bindings` gives variables their terms."""
        with self._store.snapshot() as snapshot:
            prefixes = prefixes_of(Draft(snapshot))
            return Answer.of(run_query(snapshot, sparql, prefixes, bindings, allow_service))

    def diagnose(self, alarm: str, scope: str | None = None) -> "Diagnosis":
        """Rank the suspects for an alarm message."""
        from ontokeel.diagnosis import diagnose

        with self._store.snapshot() as snapshot:
            return diagnose(snapshot, alarm, scope)

    def export(self, path: str | Path, to: str = "turtle") -> None:
        """Write the graph with its facts and evidence as `turtle`, `nquads` or `jsonld`."""
        if self._store.folder.resolve() in Path(path).resolve().parents:
            raise OntokeelError(f"{path}: this lies inside the store. Export to another place.")
        with self._store.snapshot() as snapshot:
            export_rdf(snapshot, to, Path(path))


def _listed(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | Path) else [Path(path) for path in paths]


def _optional(paths: Paths | None) -> list[Path] | None:
    return None if paths is None else _listed(paths)
