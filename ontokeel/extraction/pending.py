"""What need not be extracted again: what the store has, and what an interrupted run had done.

A run goes into the store whole, at its end. Until then a long one keeps each document's harvest in
the store's workspace.
"""

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from kg.draft import Draft
from kg.errors import OntokeelError
from kg.facts import Source
from kg.saving import write_text
from kg.sources import origin_of
from kg.store import Store
from ontokeel.harvest import Harvest

_LONG = 5
"""Seconds after which a run is worth resuming."""
_KEPT_FOR = 30 * 24 * 3600


class Pending:
    def __init__(self, store: Store) -> None:
        self._store, self._folder = store, store.workspace() / "pending"
        self._started, self._unwritten = time.monotonic(), dict[str, Source]()
        self._own: list[Path] = []

    def known(self, fingerprints: Mapping[str, str]) -> dict[str, Harvest]:
        """By the names of their documents."""
        wanted = {name: each for name, each in fingerprints.items() if each}
        self._own = list(map(self._file, wanted.values()))
        found = {name: kept for name, each in wanted.items() if (kept := self._read(each))}
        if self._store.exists():
            with self._store.snapshot() as snapshot:
                draft = Draft(snapshot)
                for name, each in wanted.items():
                    if (origin := origin_of(draft, name)).get("fingerprint") == each:
                        found[name] = Harvest.of_origin(name, origin)
        return found

    def keep(self, fingerprint: str, harvest: Harvest) -> None:
        if fingerprint and harvest.sources:
            [self._unwritten[fingerprint]] = harvest.sources
        if time.monotonic() - self._started < _LONG:
            return
        # If the disk is full, the commit will say so.
        with suppress(OSError, OntokeelError):
            self._folder.mkdir(parents=True, exist_ok=True)
            while self._unwritten:
                fingerprint, source = self._unwritten.popitem()
                write_text(self._file(fingerprint), json.dumps(source.to_json()))

    def clear(self) -> None:
        """Once the run is in the store. What other runs have left goes after a month."""
        with suppress(OSError):
            old = (f for f in self._folder.iterdir() if time.time() - f.stat().st_mtime > _KEPT_FOR)
            for file in [*self._own, *old]:
                file.unlink(missing_ok=True)

    def _read(self, fingerprint: str) -> Harvest | None:
        try:
            source = Source.from_json(json.loads(self._file(fingerprint).read_bytes()))
        except (OSError, ValueError):
            return None
        harvest = Harvest.of_origin(source.document, source.origin)
        return replace(harvest, sources=[source], unchanged=[])

    def _file(self, fingerprint: str) -> Path:
        return self._folder / f"{fingerprint}.json"
