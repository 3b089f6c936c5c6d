"""Reading a store on a server as one reads a folder's."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pyoxigraph as ox

from kg.endpoint import Endpoint
from kg.errors import OntokeelError
from kg.sparql import Results, with_values
from kg.store import check_format
from kg.vocabulary import LEDGER, PREFIXES, PRIVATE, STORE

_STATE = f"{{ GRAPH {LEDGER} {{ {PRIVATE.store} {PRIVATE.state} ?state }} }}"
_QUADS_IN_A_ROUND_TRIP = 100
"""About how many can be fetched in the time that one more request takes."""


class ServerSnapshot:
    """Fetches what is read, node by node, until fetching everything would have been as quick.

    A server keeps no snapshot between requests, so each answer must name the same state.
    """

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._copy, self._is_whole = ox.Store(), False
        self._fetched: set[tuple[Any, ...]] = set()
        # What every query needs comes with the state.
        nodes = (PRIVATE.prefixes, PRIVATE.queries)
        rows = endpoint.select(
            f"SELECT * {{ {_STATE} UNION {{ {PRIVATE.store} {PRIVATE.state} ?leak }} UNION "
            f"{{ VALUES ?s {{ {' '.join(map(str, nodes))} }} GRAPH ?g {{ ?s ?p ?o }} }} }}"
        )
        if any(row["leak"] for row in rows):
            raise OntokeelError(
                f"{endpoint}: the server's default graph is the union of its named graphs, so "
                "queries would see the store's bookkeeping. Switch that off."
            )
        self.state: ox.Literal | None = next((row["state"] for row in rows if row["state"]), None)
        manifest = json.loads(self.state.value) if self.state else {}
        if manifest:
            check_format(endpoint, manifest.get("format"))
        self.size: int = manifest.get("quads", 0)
        self._keep(rows)
        self._fetched |= {(node, None, None) for node in nodes}

    def quads_for_pattern(
        self, subject: Any, predicate: Any, object: Any, graph_name: Any = None, /
    ) -> Iterator[ox.Quad]:
        # All about a node comes at once, unless it may be a hub.
        pattern = (subject, None, None) if subject else (None, predicate, object)
        is_local = isinstance(subject, ox.BlankNode) or isinstance(object, ox.BlankNode)
        if not (self._is_whole or is_local or pattern in self._fetched):
            if len(self._fetched) * _QUADS_IN_A_ROUND_TRIP > self.size:
                pattern = (None, None, None)
            self._fetch(pattern)
        return self._copy.quads_for_pattern(subject, predicate, object, graph_name)

    def query(
        self,
        query: str,
        *,
        prefixes: Mapping[str, str] = PREFIXES,
        substitutions: Mapping[ox.Variable, Any] | None = None,
        default_graph: Sequence[ox.NamedNode] | None = None,
        named_graphs: Sequence[ox.NamedNode] | None = None,
    ) -> Results:
        declared = " ".join(f"PREFIX {name}: <{iri}>" for name, iri in prefixes.items())
        if substitutions:
            query = with_values(query, substitutions)
        dataset = [("default-graph-uri", each.value) for each in default_graph or ()]
        dataset += [("named-graph-uri", each.value) for each in named_graphs or ()]
        return self._endpoint.query(f"{declared} {query}", dataset)

    def _fetch(self, pattern: tuple[Any, ...]) -> None:
        terms = [
            str(term) if term else f"?{name}" for name, term in zip("spo", pattern, strict=True)
        ]
        triple = " ".join(terms)
        rows = self._endpoint.select(
            f"SELECT * {{ {_STATE} UNION {{ {triple} }} UNION "
            f'{{ GRAPH ?g {{ {triple} }} FILTER STRSTARTS(STR(?g), "{STORE}") }} }}'
        )
        if next((row["state"] for row in rows if row["state"]), None) != self.state:
            raise OntokeelError(
                f"{self._endpoint}: the store changed while it was read. Try again."
            )
        self._keep(rows, pattern)
        self._fetched.add(pattern)
        self._is_whole = not any(pattern)

    def _keep(self, rows: Sequence[Any], pattern: tuple[Any, ...] = (None,) * 3) -> None:
        subject, predicate, value = pattern
        self._copy.extend(
            ox.Quad(subject or row["s"], predicate or row["p"], value or row["o"], row["g"])
            for row in rows
            if not row["state"] and row["g"] != PRIVATE.claims
        )
