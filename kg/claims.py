"""One writer at a time on a server, by standard SPARQL alone.

A writer adds its claim and then reads all claims, so of two that come at once at least one sees
the other and steps back. A claim says for how many seconds it holds, and its writer renews it. So
one whose writer has died lapses, and no two clocks need agree.
"""

import random
import time
from contextlib import suppress
from threading import Event, Lock, Thread
from uuid import uuid4

import pyoxigraph as ox

from kg.endpoint import Endpoint
from kg.errors import OntokeelError
from kg.vocabulary import PRIVATE

_SECONDS = 10
_GRAPH = PRIVATE.claims


class Claim:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint, self._node = endpoint, ox.NamedNode(uuid4().urn)
        self._seconds: float = _SECONDS
        self._ended, self._renewing = Event(), Lock()
        self.pattern = f"GRAPH {_GRAPH} {{ {self._node} ?seconds ?renewal }}"
        """Matches for as long as the claim holds."""

    def __enter__(self) -> "Claim":
        seen: dict[tuple[ox.NamedNode, str], float] = {}
        while True:
            if not self._others(seen):
                self._endpoint.update(f"INSERT DATA {{ {self._renewed()} }}")
                if not self._others(seen):
                    Thread(target=self._keep_up, daemon=True).start()
                    return self
                self._drop(self._node)
            time.sleep(random.uniform(0.02, 0.25))

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        with self._renewing, suppress(OntokeelError):
            self._drop(self._node)

    def prolong(self, seconds: float) -> None:
        """Before a long request, during which the server may take no other."""
        self._seconds += seconds
        self._renew()

    def _others(self, seen: dict[tuple[ox.NamedNode, str], float]) -> bool:
        """Whether another claim holds. One that has not been renewed in time is dropped."""
        rows = self._endpoint.select(f"SELECT * {{ GRAPH {_GRAPH} {{ ?claim ?p ?renewal }} }}")
        others = [
            (row["claim"], row["renewal"].value) for row in rows if row["claim"] != self._node
        ]
        for claim, renewal in others:
            since = seen.setdefault((claim, renewal), time.monotonic())
            if time.monotonic() - since > float(renewal.split()[0]):
                self._drop(claim)
        return bool(others)

    def _keep_up(self) -> None:
        while not self._ended.wait(_SECONDS / 5):
            with suppress(OntokeelError):
                self._renew()

    def _renew(self) -> None:
        with self._renewing:
            own = self.pattern
            self._endpoint.update(
                f"DELETE {{ {own} }} INSERT {{ {self._renewed()} }} WHERE {{ {own} }}"
            )

    def _renewed(self) -> str:
        renewal = ox.Literal(f"{self._seconds:.0f} {time.monotonic()}")
        return f"GRAPH {_GRAPH} {{ {self._node} {PRIVATE.holds} {renewal} }}"

    def _drop(self, claim: ox.NamedNode) -> None:
        self._endpoint.update(f"DELETE WHERE {{ GRAPH {_GRAPH} {{ {claim} ?p ?o }} }}")
