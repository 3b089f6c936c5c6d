"""All that the pages and the API share."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any

from extractors.labelled import Extractor, Labelled
from extractors.opening import best_extractor
from kg.errors import OntokeelError
from kg.ontology import bundled_domains, read_ontology
from kg.rulebook import domain_of
from kg.schema import Schema, read_checked
from kg.update import update
from ontokeel.authoring.documenting import ontology_docs
from ontokeel.graph import KnowledgeGraph
from ontokeel.inputs import location_of
from ontokeel.run import Removal
from ontokeel.web.querying import Queries
from ontokeel.web.runs import Choice, Run, Runs

LONGEST_TEXT = 2000
_OF_THE_MODEL = ("extractor", "model", "encoder")


class Workbench:
    def __init__(
        self,
        graph: KnowledgeGraph,
        domain: str | Path | None,
        extracting: Mapping[str, Any],
        query_timeout: float,
    ) -> None:
        """`extracting` has options of `extract`, for `domain` or else for any."""
        self.graph, self._extracting = graph, extracting
        self.domain = None if domain is None else location_of(domain, graph.root)
        if domain is not None:
            read_checked(domain)
        graph.store.create()
        self.runs, self.queries = Runs(graph), Queries(graph.place, query_timeout)
        self._extractors: dict[str, tuple[str, Extractor]] = {}
        self._files: dict[str, Sequence[Path]] = {}
        self._labelling = Lock()

    def domains(self) -> list[str]:
        """The one that is served, the store's, and the bundled ones. No other file is ever read."""
        own = [
            *filter(None, [self.domain]),
            *sorted(self.graph.explore.schemas()),
            *bundled_domains(),
        ]
        return list(dict.fromkeys(own))

    def only_domain(self) -> str | None:
        """The one that is meant where none is named, if that is clear."""
        meant = [self.domain] if self.domain else list(self.graph.explore.schemas())
        return meant[0] if len(meant) == 1 else None

    def extract(self, documents: list[str], choice: Choice) -> Run:
        options = {**self._options(choice.domain), "domain": self.path_of(choice.domain)}
        chosen = {name for name, value in vars(choice).items() if value} - {"domain"}
        return self.runs.start(documents, choice, {k: options[k] for k in options.keys() - chosen})

    def extract_again(self, document: str) -> Run:
        if (choice := self.runs.choice_for(document)) is None:
            raise OntokeelError(f"{document} was not uploaded here. Use `ontokeel extract`.")
        return self.extract([document], choice)

    def remove(self, document: str) -> Removal:
        if document not in self.graph.documents():
            raise OntokeelError(f"{document}: the store has no such document.")
        removal = self.graph.remove(self.graph.root / document)
        self.runs.forget(document)
        return removal

    def schema(self, domain: str) -> Schema:
        return self.graph.explore.schemas().get(domain) or Schema.load(self.path_of(domain))

    def guess(self, text: str, domain: str) -> Labelled:
        if not text.strip() or len(text) > LONGEST_TEXT:
            raise OntokeelError(f"Give a sentence of up to {LONGEST_TEXT:,} characters.")
        schema = self.schema(domain)
        with self._labelling:
            if self._extractors.get(domain, [None])[0] != schema.ontology.digest:
                extractor = best_extractor(schema, **self.labelling(domain))
                self._extractors[domain] = schema.ontology.digest, extractor
            return next(self._extractors[domain][1].label([text]))

    def annotate(self, labelled: Mapping[str, Any], domain: str, reviewer: str | None) -> None:
        """Labelling may come before any document of its domain."""
        if domain not in self.graph.explore.schemas():
            remembered = domain_of(read_checked(self.path_of(domain)), (), domain)
            self.graph.store.change(lambda base: update(base, domain=remembered))
        self.graph.review.annotate(labelled, domain, reviewer=reviewer)

    def labelling(self, domain: str | None) -> dict[str, Any]:
        """The options that choose an extractor."""
        kind, model, encoder = map(self._options(domain or self.domain).get, _OF_THE_MODEL)
        return {"kind": kind, "model": model, "encoder": encoder}

    def ontology_page(self, domain: str, language: str) -> str:
        self._files[domain] = read_ontology(self.path_of(domain)).files
        return ontology_docs(self.path_of(domain), language)

    def ontology_stamp(self, domain: str) -> list[int]:
        """Differs once one of its files has been saved."""
        stamps = []
        for file in self._files.get(domain) or [Path(self.path_of(domain))]:
            with suppress(OSError):
                stamps.append(file.stat().st_mtime_ns)
        return stamps

    def path_of(self, domain: str) -> str:
        if domain not in self.domains():
            raise OntokeelError(f"Name a domain: one of {', '.join(self.domains())}.")
        return domain if domain in bundled_domains() else str(self.graph.root / domain)

    def _options(self, domain: object) -> Mapping[str, Any]:
        return self._extracting if self.domain in (None, domain) else {}
