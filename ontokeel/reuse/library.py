"""A store's reports, ready to rank. What is learnt from them is kept in a file beside the data."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from extractors.reading.kinds import kind_of
from extractors.reuse.bags import Vector
from extractors.reuse.embedding import Vectors, key_of
from extractors.reuse.memory import Memory
from extractors.reuse.ranking import Ranker
from kg.draft import Snapshot
from kg.errors import OntokeelError, did_you_mean
from kg.saving import replacing
from ontokeel.reuse.shelf import cases_of, shelved_reports

_FILE = "reuse.npz"
_FORMAT = 1
"""Raise it whenever the same reports would give other arrays: the file is then made anew."""


class Library:
    def __init__(self, store: Snapshot, folder: Path, state: str, vectors: Vectors) -> None:
        self.store, self.vectors = store, vectors
        maker = [_FORMAT, asdict(vectors.card)]
        arrays = _read(folder / _FILE)
        header = json.loads(arrays["header"].tobytes()) if arrays else {}
        if header.get("maker") == maker:
            kept = (*arrays["problem_vectors"], *arrays["finding_vectors"])
            vectors.known.update(zip(arrays["keys"].tolist(), kept, strict=True))
        if header.get("maker") == maker and header["state"] == state:
            self.memory = Memory.from_arrays(arrays)
        else:
            header = self._learn(folder / _FILE, {"maker": maker, "state": state})
        self.ids: list[str] = header["ids"]
        self.report_iris: list[str] = header["reports"]
        self.finding_iris: list[str] = header["findings"]

    @cached_property
    def ranker(self) -> Ranker:
        return Ranker(self.memory, self.vectors)

    def cases_named(self, name: str) -> list[int]:
        """Two files can give one id. Letter case and a file's folder and ending do not count."""
        for wanted in (name, Path(name).stem if kind_of(name) else name):
            for fold in (str, str.casefold):
                if found := [at for at, own in enumerate(self.ids) if fold(own) == fold(wanted)]:
                    return found
        raise OntokeelError(
            f"{name}: the library has no such report.{did_you_mean(name, self.ids)}"
        )

    def _learn(self, path: Path, header: dict[str, Any]) -> dict[str, Any]:
        reports = shelved_reports(self.store)
        cases = cases_of(self.store, reports)
        self.memory = Memory.of(cases, self.vectors)
        header = header | {
            "ids": [report.id for report in reports],
            "reports": [report.iri for report in reports],
            "findings": [iri for report in reports for iri in report.findings],
        }
        texts = [*(case.summary for case in cases), *self.memory.texts]
        arrays: dict[str, Any] = self.memory.to_arrays() | {
            "header": np.frombuffer(json.dumps(header).encode(), np.uint8),
            "keys": np.array(list(map(key_of, texts))),
        }
        # A store that cannot be written to is learnt anew by each process.
        with suppress(OntokeelError, OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as draft:
                np.savez(draft, **arrays)
        return header


def _read(path: Path) -> Mapping[str, Vector]:
    """Empty if the file is missing or damaged, since it can always be made again."""
    try:
        with np.load(path) as file:
            return dict(file)
    except (OSError, ValueError, EOFError, BadZipFile):
        return {}
