"""All that can be done with a store's investigation reports."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from extractors.reuse.alignment import Alignment, strongest
from extractors.reuse.cooccurrence import Cooccurrence, cooccurrences
from extractors.reuse.embedding import Vectors
from extractors.reuse.keyphrases import BUNDLED, Keyphrase, KeyphraseModel
from extractors.reuse.ranking import METHODS, Method
from extractors.reuse.words import stems_of
from kg.draft import Snapshot
from kg.errors import OntokeelError
from kg.store import Standing, Store
from ontokeel.inputs import Documents, Paths, find_files, listed, may_be_document
from ontokeel.reuse.evaluation import Evaluation, evaluate, folds_of
from ontokeel.reuse.inputs import check_description, read_keyphrased, read_problems
from ontokeel.reuse.library import Library
from ontokeel.reuse.shelf import EMPTY, cases_of, keyphrases_of, shelved_reports
from ontokeel.reuse.suggestions import Suggestion, from_candidates, from_library

# What only indexing needs is imported there, so that a suggestion starts at once.
if TYPE_CHECKING:
    from ontokeel.harvest import Progress
    from ontokeel.reports.report import Report

_TOP = 10


class Reuse:
    """A `KnowledgeGraph` has one as its `reuse`."""

    def __init__(self, store: Store, root: Path) -> None:
        self._store, self._root = store, root
        self._standing = Standing(store, self._opened)

    def index(
        self,
        paths: Documents,
        *,
        domain: str | Path = "reports",
        keyphrase_model: str | Path | None = None,
        prune: bool = False,
        report: str | Path | None = None,
        progress: "Progress" = lambda what, share: None,
    ) -> "Report":
        """Take past reports in through the gate, and learn from the whole library.

        `domain` may be an ontology that imports the bundled one and lists more headings.
        """
        from extractors.reuse.headings import Headings
        from ontokeel.reports.report import Report
        from ontokeel.reports.verdict import reporting_failure
        from ontokeel.reuse.indexing import harvest_reports
        from ontokeel.run import Gating, Run

        with reporting_failure(Report, report):
            run = Run(self._store, self._root, domain, Gating(None, 0, None, report))
            files = run.find(paths, may_be_document, prune)
            model = KeyphraseModel.read(Path(keyphrase_model or BUNDLED))
            harvest = harvest_reports(
                files, Headings(run.schema), model, lambda what, share: progress(what, share / 4)
            )
            if harvest.sources:
                self._vectors.load()
            progress("validating", 0.25)
            outcome = run.finish(harvest)
        if outcome.outcome.counts["accepted"]:
            self._vectors.progress = lambda share: progress("learning", (1 + share) / 2)
            with self._library():
                self._vectors.progress = lambda share: None
        return outcome

    def suggest(
        self,
        problem: str,
        *,
        top: int | None = None,
        from_report: str | None = None,
        candidates: Sequence[str] | None = None,
        ranker: str = "fused",
    ) -> list[Suggestion]:
        """The findings that are likeliest to apply, word for word.

        By default they are the best ten of the library or of one report, or all the `candidates`.
        """
        check_description(problem)
        method = _method(ranker)
        if top is not None and top < 1:
            raise OntokeelError(f"--top is {top}, and must be 1 or more.")
        with self._library() as library:
            if candidates is None:
                return from_library(library, problem, method, top or _TOP, from_report)
            return from_candidates(library, problem, method, top or len(candidates), candidates)

    def suggest_file(
        self, path: str | Path, **options: Any
    ) -> Iterator[tuple[Any, list[Suggestion]]]:
        """For each JSON line of `id`, `problem` and perhaps `candidates`: the id, and `suggest`."""
        problems = read_problems(Path(path))
        for each in problems:
            yield each.id, self.suggest(each.text, candidates=each.candidates, **options)

    def evaluate(
        self,
        held_out: Paths = (),
        *,
        folds: int = 5,
        domain: str | Path = "reports",
        progress: "Progress" = lambda what, share: None,
    ) -> Evaluation:
        """Score every ranker: on files of held-out reports, or else by cross-validation.

        A held-out report that the library has too is not learnt from.
        """
        from ontokeel.reuse.indexing import read_cases

        with self._library() as library:
            cases = cases_of(library.store, shelved_reports(library.store))
        if not listed(held_out):
            return evaluate(folds_of(cases, folds), self._vectors, progress)
        held = read_cases(find_files(listed(held_out), self._root, may_be_document), domain)
        summaries = {case.summary for case in held}
        known = [case for case in cases if case.summary not in summaries]
        if not known:
            raise OntokeelError("All the library's reports are among the held-out ones.")
        return evaluate([(known, held)], self._vectors, progress)

    def keyphrases(self, report: str) -> list[Keyphrase]:
        """Those of one report, the likeliest first."""
        with self._library() as library:
            iris = [library.report_iris[at] for at in library.cases_named(report)]
            return [Keyphrase(*each) for iri in iris for each in keyphrases_of(library.store, iri)]

    def cooccurrences(self, word: str | None = None, top: int = 30) -> list[Cooccurrence]:
        """The words that share sentences most beyond chance: all, or those with one word."""
        with self._library() as library:
            texts = (text for each in shelved_reports(library.store) for text, _ in each.sections)
            return cooccurrences([*texts, *library.memory.texts], _stem(word, library), top)

    def alignments(self, word: str | None = None, top: int = 30) -> list[Alignment]:
        """Which words of findings go with which other words of problems: all, or for one word."""
        with self._library() as library:
            memory, stem = library.memory, _stem(word, library)
            number = None if stem is None else memory.stems.index(stem)
            return strongest(memory.alignments, memory.findings, memory.spellings, number, top)

    @cached_property
    def _vectors(self) -> Vectors:
        return Vectors(encoder=os.environ.get("ONTOKEEL_REUSE_ENCODER"))

    @contextmanager
    def _library(self) -> Iterator[Library]:
        if not self._store.exists():
            raise OntokeelError(f"{self._store}: there is no store here. {EMPTY}")
        # Read before the snapshot is taken, so that the file is at worst thought older than it is.
        self._state = self._store.must_exist()
        with self._standing.alone() as library:
            yield library

    def _opened(self, snapshot: Snapshot) -> Library:
        return Library(snapshot, self._store.workspace(), self._state, self._vectors)


def train_keyphrases(path: str | Path, out: str | Path) -> KeyphraseModel:
    """Learn a model for `index` from JSON lines of `text` and `keyphrases`."""
    model = KeyphraseModel.learn(read_keyphrased(Path(path)))
    model.write(Path(out))
    return model


def _method(name: str) -> Method:
    for method in METHODS:
        if method == name.lower():
            return method
    raise OntokeelError(f"{name}: there is no such ranker. Choose {', '.join(METHODS)}.")


def _stem(word: str | None, library: Library) -> str | None:
    if word is None:
        return None
    stems = stems_of(word)
    if len(stems) != 1 or stems[0] not in library.memory.stems:
        raise OntokeelError(f"{word}: give one word that the reports have, and no function word.")
    return stems[0]
