"""A store in a folder.

The data is never changed in place. A writer changes a copy made of hard links, the next
generation, and then points `store.json` at it in one rename. Readers hold on to the generation
that they opened.
"""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any
from uuid import uuid4

import portalocker
import pyoxigraph as ox

from kg.draft import Snapshot
from kg.errors import OntokeelError, did_you_mean
from kg.store import FORMAT, Edit, Store, T, check_format

_MANIFEST, _WRITER, _READERS, _GENERATION = "store.json", "writer.lock", "readers.lock", "data-"
_PENDING = f"{_MANIFEST}.new"
"""There while data is written. It tells a killed first run from a store that lost its manifest."""
_QUADS_AT_ONCE = 100_000
_WORKSPACE = "ontokeel-workspace"


class FolderStore(Store):
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __str__(self) -> str:
        return str(self.folder)

    @property
    def name(self) -> str:
        return self.folder.resolve().name

    def state(self) -> str | None:
        """Also differs if the store was deleted and made anew."""
        manifest = self._manifest()
        return None if manifest is None else f"{manifest['generation']} {manifest.get('change')}"

    def workspace(self) -> Path:
        return self.folder / _WORKSPACE

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        while True:
            if (generation := self._generation()) is None:
                raise self._absence()
            data = self._data(generation)
            try:
                lease = (data / _READERS).open("rb")
            except OSError as error:
                if self._generation() == generation:
                    raise self._failure("read", error) from error
                continue
            with lease:
                portalocker.lock(lease, portalocker.LOCK_SH)
                if self._generation() == generation:
                    yield self._opened(data)
                    return

    def change(self, edit: Edit[T]) -> T:
        is_new = not self.exists() and not self.folder.exists()
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with (self.folder / _WRITER).open("ab") as lock:
                portalocker.lock(lock, portalocker.LOCK_EX)
                try:
                    return self._change(edit)
                finally:
                    self._sweep()
        except OSError as error:
            raise self._failure("written, and is as it was", error) from error
        finally:
            if is_new and not (self.folder / _MANIFEST).exists():
                with suppress(OSError):
                    (self.folder / _WRITER).unlink()
                    self.folder.rmdir()

    def _change(self, edit: Edit[T]) -> T:
        current = self._generation()
        base = None if current is None else self._opened(self._data(current))
        draft, outcome = edit(base)
        removed, added = draft.changes()
        if len(removed) or len(added):
            generation = (current or 0) + 1
            (self.folder / _PENDING).touch()
            _write(self._data(generation), None if draft.base is None else base, removed, added)
            self._publish(generation)
        return outcome

    def _absence(self, hint: str = "") -> OntokeelError:
        neighbours = (path.parent.name for path in self.folder.parent.glob(f"*/{_MANIFEST}"))
        return super()._absence(did_you_mean(self.folder.name, neighbours))

    def _generation(self) -> int | None:
        return None if (manifest := self._manifest()) is None else manifest["generation"]

    def _manifest(self) -> dict[str, Any] | None:
        if not (self.folder / _MANIFEST).exists():
            # A first run that was killed leaves the writer's lock, and perhaps more.
            is_foreign = any(self.folder.glob("[!.]*")) and not is_store(self.folder)
            if is_foreign or self.folder.is_file():
                raise OntokeelError(
                    f"{self.folder}: this is not a store. Name one, or a new folder."
                )
            self._refuse_orphans()
            return None
        try:
            manifest = json.loads((self.folder / _MANIFEST).read_bytes())
            check_format(self, manifest["format"])
            return {**manifest, "generation": int(manifest["generation"])}
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise self._failure(f"read, for its {_MANIFEST} is damaged", error) from error

    def _refuse_orphans(self) -> None:
        if not (last := max(self._generations(), default=0)):
            return
        is_first_run = last == 1 and (self.folder / _PENDING).exists()
        if not is_first_run and not (self.folder / _MANIFEST).exists():
            raise OntokeelError(
                f"{self.folder}: the store has lost its {_MANIFEST}. Put that back, or write it "
                f"anew as {json.dumps({'format': FORMAT, 'generation': last})}."
            )

    def _generations(self) -> list[int]:
        found = (
            path.name.removeprefix(_GENERATION) for path in self.folder.glob(f"{_GENERATION}*")
        )
        return [int(number) for number in found if number.isascii() and number.isdecimal()]

    def _data(self, generation: int) -> Path:
        return self.folder / f"{_GENERATION}{generation}"

    def _opened(self, data: Path) -> ox.Store:
        try:
            return ox.Store.read_only(str(data))
        except (OSError, RuntimeError) as error:
            raise self._failure("read", error) from error

    def _publish(self, generation: int) -> None:
        pending = self.folder / _PENDING
        with pending.open("w") as file:
            json.dump({"format": FORMAT, "generation": generation, "change": uuid4().hex}, file)
            file.flush()
            os.fsync(file.fileno())
        pending.replace(self.folder / _MANIFEST)

    def _sweep(self) -> None:
        """Delete the generations that are neither current nor being read."""
        for data in map(self._data, set(self._generations()) - {self._generation()}):
            with (
                suppress(OSError, portalocker.LockException),
                (data / _READERS).open("ab") as lease,
            ):
                portalocker.lock(lease, portalocker.LOCK_EX | portalocker.LOCK_NB)
                shutil.rmtree(data, ignore_errors=True)
        if not self._generations() or self._generation():
            (self.folder / _PENDING).unlink(missing_ok=True)

    def _failure(self, what: str, error: Exception) -> OntokeelError:
        return OntokeelError(f"{self.folder}: the store could not be {what}: {error}")


def is_store(folder: Path) -> bool:
    return (folder / _WRITER).exists() or (folder / _WORKSPACE).is_dir()


def _write(data: Path, base: ox.Store | None, removed: ox.Store, added: ox.Store) -> None:
    shutil.rmtree(data, ignore_errors=True)
    if base is not None:
        base.backup(data)
    store = ox.Store(data)
    for quad in removed:
        store.remove(quad)
    quads = iter(added)
    while part := list(islice(quads, _QUADS_AT_ONCE)):
        store.extend(part)
    store.flush()
    if len(added) > _QUADS_AT_ONCE:
        # The database drops its log of a large change only when it is opened again.
        del store
        ox.Store(data).flush()
    (data / _READERS).touch()
