"""A store: one writer at a time, any number of readers, and no half-made change."""

import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from threading import Lock
from typing import Generic, TypeVar

from kg.draft import Draft, Snapshot
from kg.errors import OntokeelError
from kg.vocabulary import PREFIXES, PRIVATE

FORMAT = 1

T = TypeVar("T")
Edit = Callable[[Snapshot | None], tuple[Draft, T]]
"""Given the store as it is, or None for a new one, drafts it as it shall be."""


class Store(ABC):
    """Its `str` names it for users, without any password."""

    @abstractmethod
    def state(self) -> str | None:
        """Differs after any change. None where a store can be made; anything else is an error."""

    @abstractmethod
    def snapshot(self) -> AbstractContextManager[Snapshot]:
        """The store as it is now, read-only."""

    @abstractmethod
    def change(self, edit: Edit[T]) -> T:
        """Wait for other writers, then keep the draft that `edit` makes, wholly or not at all."""

    @abstractmethod
    def workspace(self) -> Path:
        """A folder on this machine for what goes with the store and is no part of its graph."""

    @property
    def name(self) -> str:
        """The same from wherever it is reached."""
        return str(self)

    def create(self) -> None:
        """Make it, empty, unless it is there."""

        def edit(base: Snapshot | None) -> tuple[Draft, None]:
            draft = Draft(base)
            if base is None:
                draft.record(PRIVATE.prefixes).update(PREFIXES)
            return draft, None

        if not self.exists():
            self.change(edit)

    def exists(self) -> bool:
        return self.state() is not None

    def must_exist(self) -> str:
        """Gives the state."""
        if (state := self.state()) is None:
            raise self._absence()
        return state

    def _absence(self, hint: str = "") -> OntokeelError:
        return OntokeelError(
            f"{self}: there is no store here. Name one with --store, or make one with "
            f"`ontokeel extract`.{hint}"
        )


def check_format(place: object, found: object) -> None:
    if found != FORMAT:
        raise OntokeelError(
            f"{place}: the store has format {found}, and this release reads {FORMAT}. "
            "Upgrade ontokeel."
        )


class _Kept(Generic[T]):
    """Holds its snapshot for as long as anyone holds it."""

    def __init__(self, store: Store, state: str, make: Callable[[Snapshot], T]) -> None:
        lease = ExitStack()
        weakref.finalize(self, lease.close)
        self.state, self.made = state, make(lease.enter_context(store.snapshot()))


class Standing(Generic[T]):
    """Something slow to make of a store, kept with its snapshot until the store changes."""

    def __init__(self, store: Store, make: Callable[[Snapshot], T]) -> None:
        self._store, self._make = store, make
        self._kept: _Kept[T] | None = None
        self._making, self._using = Lock(), Lock()

    @contextmanager
    def shared(self, may_lag: bool = False) -> Iterator[T]:
        """With `may_lag`, a thread takes the old one while another is making the new."""
        state, kept = self._store.must_exist(), self._kept
        if kept is None or (kept.state != state and not (may_lag and self._making.locked())):
            with self._making:
                if (kept := self._kept) is None or kept.state != state:
                    kept = self._kept = _Kept(self._store, self._store.must_exist(), self._make)
        yield kept.made

    @contextmanager
    def alone(self) -> Iterator[T]:
        """For one thread at a time."""
        with self._using, self.shared() as made:
            yield made
