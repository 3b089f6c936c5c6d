"""A run that changes the store: check all that can be checked, do the work, commit once."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kg.draft import Draft, Snapshot
from kg.errors import OntokeelError, did_you_mean
from kg.facts import Finding, Outcome
from kg.rulebook import domain_of
from kg.schema import Schema
from kg.sources import document_names, origin_of
from kg.store import Store
from kg.update import update
from ontokeel.harvest import Harvest
from ontokeel.inputs import Documents, document_name, find_files, is_under, listed, location_of
from ontokeel.reports.report import Report
from ontokeel.reports.verdict import Baseline, Skipped

_NO_PATH = "has_no_path"
"""Marks a document whose name is no path, and so tells `--prune` nothing."""


@dataclass(frozen=True)
class Gating:
    """How a run is judged, and where that is written."""

    shapes: Sequence[Path] | None
    """None keeps those that the store remembers."""
    max_quarantined: float
    baseline: str | Path | None
    report: str | Path | None


class Run:
    def __init__(self, store: Store, root: Path, domain: str | Path, gating: Gating) -> None:
        check_share("--max-quarantined", gating.max_quarantined)
        self._store, self._root, self._gating = store, root, gating
        self._is_new = not store.exists()
        self._baseline = Baseline.read(gating.baseline)
        self.schema = Schema.load(domain)
        self.domain = domain_of(
            self.schema.ontology, gating.shapes or (), location_of(domain, root)
        )
        self._keep_shapes = gating.shapes is None
        self._pruned_folders: list[str] = []
        self._found: Collection[str] = ()
        self._are_named = False

    def find(
        self, given: Documents, wanted: Callable[[Path], bool], prune: bool
    ) -> dict[str, Path]:
        if isinstance(given, Mapping):
            self._are_named = True
            return {name: Path(given[name]) for name in sorted(given)}
        paths = listed(given)
        files = self._found = find_files(paths, self._root, wanted)
        if prune and not self._is_new:
            self._pruned_folders = [document_name(p, self._root) for p in paths if p.is_dir()]
        if not files and not self._pruned_folders:
            raise OntokeelError(f"{', '.join(map(str, paths))}: there is no file to read here.")
        return files

    def finish(self, harvest: Harvest) -> Report:
        if self._are_named:
            marked = [replace(s, origin={**s.origin, _NO_PATH: True}) for s in harvest.sources]
            harvest = replace(harvest, sources=marked)

        def edit(base: Snapshot | None) -> tuple[Draft, Report]:
            for name, fingerprint in harvest.unchanged:
                if origin_of(Draft(base), name).get("fingerprint") != fingerprint:
                    raise OntokeelError(f"{name}: another run has changed it meanwhile. Run again.")
            gone, told = self._gone(base), _with_kept(harvest, base)
            if not (harvest.sources or harvest.unchanged or gone):
                return Draft(base), self._reported(told, Outcome(), [])
            draft, outcome = update(
                base, harvest.sources, gone, self.domain, self._keep_shapes, dict(harvest.unchanged)
            )
            # Before the commit, so that a report that cannot be written leaves the store as it was.
            return draft, self._reported(told, outcome, gone)

        return self._store.change(edit)

    def _gone(self, base: Snapshot | None) -> list[str]:
        return [
            name
            for name in (document_names(Draft(base)) if self._pruned_folders else ())
            if any(is_under(name, folder) for folder in self._pruned_folders)
            and name not in self._found
            and not (self._root / name).exists()
            and _NO_PATH not in origin_of(Draft(base), name)
        ]

    def _reported(self, harvest: Harvest, outcome: Outcome, pruned: list[str]) -> Report:
        report = Report(
            documents=len(harvest.sources) + len(harvest.unchanged),
            unchanged=len(harvest.unchanged),
            pages=harvest.pages,
            sentences=harvest.sentences,
            skipped=[*map(Skipped.of_import, self.schema.ontology.missing), *harvest.skipped],
            outcome=outcome,
            max_quarantined=self._gating.max_quarantined,
            baseline=self._baseline,
            notes=harvest.notes,
            pruned=pruned,
        )
        if self._gating.report is not None:
            report.write(self._gating.report)
        return report


@dataclass(frozen=True)
class Removal:
    documents: list[str]
    findings: list[Finding]
    """What breaks a shape now, such as a relation whose entity's class went with a document."""

    def to_json(self) -> dict[str, list[str]]:
        return {"removed": self.documents, "findings": list(map(str, self.findings))}


def remove_documents(store: Store, root: Path, paths: Sequence[Path]) -> Removal:
    def edit(base: Snapshot | None) -> tuple[Draft, Removal]:
        stored = document_names(Draft(base))
        names = sorted({name for path in paths for name in _meant(path, root, stored)})
        draft, outcome = update(base, removed=names)
        return draft, Removal(names, outcome.findings)

    store.must_exist()
    return store.change(edit)


def check_share(option: str, value: float) -> None:
    if not 0 <= value <= 1:
        raise OntokeelError(f"{option} is {value}, and must be a share from 0 to 1, such as 0.05.")


def _with_kept(harvest: Harvest, base: Snapshot | None) -> Harvest:
    """With a note on each stored document that could not be read this time."""
    read = {*(source.document for source in harvest.sources), *dict(harvest.unchanged)}
    unread = {each.document for each in harvest.skipped} - read
    kept = sorted(unread.intersection(document_names(Draft(base)))) if unread else []
    notes = (f"{name}: the facts of its earlier version stay until it is removed." for name in kept)
    return replace(harvest, notes=[*harvest.notes, *notes])


def _meant(path: Path, root: Path, stored: Sequence[str]) -> list[str]:
    """The document at a path, or the one of that name, or all in the folder at that path."""
    name = document_name(path, root)
    for candidate in (name, path.as_posix()):
        if candidate in stored:
            return [candidate]
    if name != "." and (within := [each for each in stored if is_under(each, name)]):
        return within
    raise OntokeelError(f"{path}: the store has no such document.{did_you_mean(name, stored)}")
