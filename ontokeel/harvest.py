"""What the files of a run gave, before the gate."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import astuple, dataclass, field, replace
from pathlib import Path
from typing import Any

from kg.errors import OntokeelError
from kg.facts import Source
from kg.loading import read_source
from ontokeel.reports.verdict import Skipped

Progress = Callable[[str, float], None]
"""Told what is being worked on, and which share of all the work is done."""


@dataclass
class Harvest:
    sources: list[Source] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    pages: int = 0
    sentences: int = 0
    unchanged: list[tuple[str, str]] = field(default_factory=list)
    """The documents that the store has just as they would come out, with their fingerprints."""

    @staticmethod
    def joined(parts: Iterable["Harvest"]) -> "Harvest":
        whole = Harvest()
        for part in parts:
            for name, value in vars(part).items():
                vars(whole)[name] += value
        return whole

    def stamped(self, fingerprint: str) -> "Harvest":
        """One document's, with all that a report needs of it noted in its source."""
        origin = {
            "fingerprint": fingerprint,
            "skipped": [list(astuple(each)) for each in self.skipped],
            **{name: getattr(self, name) for name in ("notes", "pages", "sentences")},
        }
        return replace(self, sources=[replace(each, origin=origin) for each in self.sources])

    @staticmethod
    def of_origin(name: str, origin: Mapping[str, Any]) -> "Harvest":
        skipped = [Skipped(*each) for each in origin["skipped"]]
        counts, unchanged = (origin["pages"], origin["sentences"]), [(name, origin["fingerprint"])]
        return Harvest([], skipped, origin["notes"], *counts, unchanged)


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
