"""A store folder: one writer at a time, any number of readers, and no half-made change.

The data is never changed in place. A writer changes a copy made of hard links, the next
generation, and then points `store.json` at it in one rename. Readers hold on to the generation
that they opened.
"""

import json
import os
import shutil
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import Generic, TypeVar

import portalocker
import pyoxigraph as ox

from kg.draft import Draft
from kg.errors import OntokeelError, did_you_mean

FORMAT = 1
_MANIFEST, _WRITER, _READERS, _GENERATION = "store.json", "writer.lock", "readers.lock", "data-"
_QUADS_AT_ONCE = 100_000

_T = TypeVar("_T")


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def exists(self) -> bool:
        """False where a store can be made. Anything else that is no store is an error."""
        return self._generation() is not None

    def must_exist(self) -> int:
        """Gives the current generation."""
        if (generation := self._generation()) is not None:
            return generation
        neighbours = (path.parent.name for path in self.folder.parent.glob(f"*/{_MANIFEST}"))
        raise OntokeelError(
            f"{self.folder}: there is no store here. Name one with --store, or make one with "
            f"`ontokeel extract`.{did_you_mean(self.folder.name, neighbours)}"
        )

    def stamp(self) -> tuple[int, int]:
        """Differs after any change, also if the store was deleted and made anew."""
        return self.must_exist(), (self.folder / _MANIFEST).stat().st_mtime_ns

    @contextmanager
    def snapshot(self) -> Iterator[ox.Store]:
        """The store as it is now, read-only, whatever writers do meanwhile."""
        while True:
            generation = self.must_exist()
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

    def change(self, edit: Callable[[ox.Store | None], tuple[Draft, _T]]) -> _T:
        """Wait for other writers, then keep the draft that `edit` makes, wholly or not at all."""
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

    def _change(self, edit: Callable[[ox.Store | None], tuple[Draft, _T]]) -> _T:
        current = self._generation()
        draft, outcome = edit(None if current is None else self._opened(self._data(current)))
        removed, added = draft.changes()
        if len(removed) or len(added):
            generation = (current or 0) + 1
            _write(self._data(generation), draft.base, removed, added)
            self._publish(generation)
        return outcome

    def _generation(self) -> int | None:
        if not (self.folder / _MANIFEST).exists():
            # A first run that was killed leaves the writer's lock, and perhaps more.
            is_foreign = any(self.folder.glob("[!.]*")) and not is_store(self.folder)
            if is_foreign or self.folder.is_file():
                raise OntokeelError(
                    f"{self.folder}: this is not a store. Name one, or a new folder."
                )
            return None
        try:
            manifest = json.loads((self.folder / _MANIFEST).read_bytes())
            if manifest["format"] != FORMAT:
                raise OntokeelError(
                    f"{self.folder}: the store has format {manifest['format']}, and this release "
                    f"reads {FORMAT}. Upgrade ontokeel."
                )
            return int(manifest["generation"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise self._failure(f"read, for its {_MANIFEST} is damaged", error) from error

    def _data(self, generation: int) -> Path:
        return self.folder / f"{_GENERATION}{generation}"

    def _opened(self, data: Path) -> ox.Store:
        try:
            return ox.Store.read_only(str(data))
        except (OSError, RuntimeError) as error:
            raise self._failure("read", error) from error

    def _publish(self, generation: int) -> None:
        pending = self.folder / f"{_MANIFEST}.new"
        with pending.open("w") as file:
            json.dump({"format": FORMAT, "generation": generation}, file)
            file.flush()
            os.fsync(file.fileno())
        pending.replace(self.folder / _MANIFEST)

    def _sweep(self) -> None:
        """Delete the generations that are neither current nor being read."""
        current = self._generation()
        for data in self.folder.glob(f"{_GENERATION}[0-9]*"):
            if current is None or data != self._data(current):
                with (
                    suppress(OSError, portalocker.LockException),
                    (data / _READERS).open("ab") as lease,
                ):
                    portalocker.lock(lease, portalocker.LOCK_EX | portalocker.LOCK_NB)
                    shutil.rmtree(data, ignore_errors=True)

    def _failure(self, what: str, error: Exception) -> OntokeelError:
        return OntokeelError(f"{self.folder}: the store could not be {what}: {error}")


class Standing(Generic[_T]):
    """Something slow to make of a store, kept with its snapshot until the store changes."""

    def __init__(self, store: Store) -> None:
        self._store, self._lock, self._lease = store, Lock(), ExitStack()
        self._kept: tuple[object, _T] | None = None
        weakref.finalize(self, self._lease.close)

    @contextmanager
    def of(self, make: Callable[[ox.Store], _T]) -> Iterator[_T]:
        with self._lock:
            stamp = self._store.stamp()
            if self._kept is None or self._kept[0] != stamp:
                self._kept = None
                self._lease.close()
                self._kept = stamp, make(self._lease.enter_context(self._store.snapshot()))
            yield self._kept[1]


def is_store(folder: Path) -> bool:
    return (folder / _WRITER).exists()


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
    (data / _READERS).touch()
