"""A store on a SPARQL 1.1 server. Each change is one update operation."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import pyoxigraph as ox
from platformdirs import user_data_path

from kg.claims import Claim
from kg.draft import Draft, Snapshot
from kg.endpoint import Endpoint
from kg.errors import OntokeelError
from kg.literals import is_rewritten
from kg.places import Server
from kg.server_snapshot import ServerSnapshot
from kg.store import FORMAT, Edit, Store, T
from kg.vocabulary import ID, LEDGER, PRIVATE, derived, local_name

_QUADS_A_SECOND = 2000
"""The fewest that a server is expected to write."""


class ServerStore(Store):
    def __init__(self, server: Server) -> None:
        self._endpoint = Endpoint(server)

    def __str__(self) -> str:
        return str(self._endpoint)

    def state(self) -> str | None:
        state = ServerSnapshot(self._endpoint).state
        return None if state is None else state.value

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        snapshot = ServerSnapshot(self._endpoint)
        if snapshot.state is None:
            raise self._absence()
        yield snapshot

    def change(self, edit: Edit[T]) -> T:
        # A store of another format is refused before anything is written.
        self.state()
        with Claim(self._endpoint) as claim:
            base = ServerSnapshot(self._endpoint)
            draft, outcome = edit(base if base.state else None)
            removed, added = map(set, draft.changes())
            if draft.base is None and base.state:
                ours = {q for q in base.quads_for_pattern(None, None, None) if _is_ours(q, base)}
                removed, added = ours - added, added - ours
            _spare_theirs(base, removed, added)
            if removed or added:
                self._commit(base, claim, removed, added)
            return outcome

    def workspace(self) -> Path:
        name = local_name(derived("server", self, self._endpoint.server.query_path).value)
        return user_data_path("ontokeel", appauthor=False) / name

    def _commit(
        self, base: ServerSnapshot, claim: Claim, removed: set[ox.Quad], added: set[ox.Quad]
    ) -> None:
        size = base.size + len(added) - len(removed)
        manifest = {"format": FORMAT, "change": uuid4().hex, "quads": size}
        state = ox.Literal(json.dumps(manifest))
        old = [_manifest(base.state)] if base.state else []
        anything = f"GRAPH {LEDGER} {{ {PRIVATE.store} {PRIVATE.state} [] }}"
        unchanged = _written(old) or f"FILTER NOT EXISTS {{ {anything} }}"
        seconds = (len(removed) + len(added)) / _QUADS_A_SECOND
        claim.prolong(seconds)
        try:
            self._endpoint.update(
                f"DELETE {{ {_written([*removed, *old])} }}\n"
                f"INSERT {{ {_written([*added, _manifest(state)])} }}\n"
                f"WHERE {{ {claim.pattern} {unchanged} }}",
                seconds,
            )
        except OntokeelError as error:
            raise OntokeelError(
                f"{error} The change went in wholly or not at all. Run the command again."
            ) from error
        if self.state() != state.value:
            raise OntokeelError(f"{self}: the server did not take the change. Is it read-only?")


def _manifest(state: ox.Literal) -> ox.Quad:
    return ox.Quad(PRIVATE.store, PRIVATE.state, state, LEDGER)


def _written(quads: Iterable[ox.Quad]) -> str:
    text = "\n".join(
        f"{quad.triple} ."
        if isinstance(quad.graph_name, ox.DefaultGraph)
        else f"GRAPH {quad.graph_name} {{ {quad.triple} }}"
        for quad in quads
    )
    # SPARQL expands \u before it reads a string, also where the backslash is an escaped one.
    return re.sub(r"\\\\([uU]?)", lambda m: rf"\\\u{ord(m[1]):04X}" if m[1] else m[0], text)


def _is_ours(quad: ox.Quad, base: ServerSnapshot) -> bool:
    """The server may hold other data too."""
    (subject, predicate, value), draft = quad.triple, Draft(base)
    if not isinstance(quad.graph_name, ox.DefaultGraph):
        return subject != PRIVATE.store and quad.graph_name != PRIVATE.theirs
    return bool(
        str(subject).startswith(f"<{ID}")
        or draft.read(derived("triple", subject, predicate, value))
        or (is_rewritten(value) and draft.objects(subject, predicate, LEDGER))
    )


def _spare_theirs(base: ServerSnapshot, removed: set[ox.Quad], added: set[ox.Quad]) -> None:
    """A loaded triple that was on the server before is marked, and stays when its file goes."""
    for quad in removed ^ added:
        if quad.graph_name != ox.DefaultGraph() or str(quad.subject).startswith(f"<{ID}"):
            continue
        mark = ox.Quad(quad.subject, quad.predicate, quad.object, PRIVATE.theirs)
        if quad in added and any(base.quads_for_pattern(*quad)) and not _is_ours(quad, base):
            added.add(mark)
        elif quad in removed and any(base.quads_for_pattern(*mark)):
            removed.symmetric_difference_update((quad, mark))
