"""A whole store as one file of N-Quads: its graph, evidence, decisions and ontologies."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pyoxigraph as ox

from kg.draft import Draft, Snapshot
from kg.errors import OntokeelError
from kg.saving import replacing
from kg.store import FORMAT, Store, check_format
from kg.update import rebuilt
from kg.vocabulary import LEDGER, PRIVATE


def write_backup(store: Snapshot, path: Path) -> None:
    with replacing(path) as partial, partial.open("wb") as file:
        ox.serialize(_quads(store), file, ox.RdfFormat.N_QUADS)


def restore_backup(path: Path, store: Store) -> None:
    """Its proposals and decisions pass the gate again, as everything does that enters a graph."""

    def edit(base: Snapshot | None) -> tuple[Draft, None]:
        if base is not None:
            raise OntokeelError(f"{store}: there is a store here. Restore into a new one.")
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            try:
                return rebuilt(_read(path, ox.Store(scratch))), None
            except (LookupError, TypeError, ValueError) as error:
                raise OntokeelError(f"{path}: the backup is damaged: {error!r}.") from error

    store.change(edit)


def _quads(store: Snapshot) -> Iterator[ox.Quad]:
    """The count comes last, so a file that was cut short has none."""
    count = 0
    yield ox.Quad(PRIVATE.backup, PRIVATE.format, ox.Literal(FORMAT), LEDGER)
    for quad in store.quads_for_pattern(None, None, None, None):
        if quad.subject != PRIVATE.store:
            count += 1
            yield quad
    yield ox.Quad(PRIVATE.backup, PRIVATE.quads, ox.Literal(count + 2), LEDGER)


def _read(path: Path, copy: ox.Store) -> Draft:
    try:
        copy.bulk_load(path=path, format=ox.RdfFormat.N_QUADS)
    except OSError as error:
        raise OntokeelError(f"{path}: {error.strerror or error}.") from error
    except SyntaxError as error:
        raise OntokeelError(
            f"{path}:{error.lineno}: this is no whole backup: {error.msg}"
        ) from error
    draft = Draft(copy)
    formats, counts = (
        [int(each.value) for each in draft.objects(PRIVATE.backup, predicate, LEDGER)]
        for predicate in (PRIVATE.format, PRIVATE.quads)
    )
    if not formats:
        raise OntokeelError(f"{path}: this is no backup. Take other RDF in with `ontokeel load`.")
    check_format(path, formats[0])
    if counts != [len(copy)]:
        raise OntokeelError(f"{path}: this is no whole backup: lines are missing, or were added.")
    return draft
