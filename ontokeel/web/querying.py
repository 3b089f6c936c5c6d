"""Users' SPARQL, in processes that can be killed. A query cannot be stopped in any other way."""

import io
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from queue import Empty, SimpleQueue
from threading import BoundedSemaphore, Thread
from typing import Any

import pyoxigraph as ox

from kg.errors import OntokeelError
from kg.places import Place
from ontokeel.answers import Answer
from ontokeel.graph import KnowledgeGraph
from ontokeel.worker import CrashError, Worker

SOLUTION_TYPES = (
    *("application/sparql-results+json", "application/sparql-results+xml", "text/csv"),
    *("text/tab-separated-values", "application/json", "application/xml", "text/xml"),
)
GRAPH_TYPES = (
    *("text/turtle", "application/n-triples", "application/rdf+xml", "application/ld+json"),
    *("application/xml", "text/n3"),
)
_READY, _MOST_SLOW = 3, 8
_QUICK = 0.3
"""Seconds after which a query leaves its place to others, and runs on at the lowest priority."""
_LARGEST_ANSWER, _MOST_MEMORY = 256 * 2**20, 4 * 2**30


class StoppedError(OntokeelError):
    """The query was sound, and a limit has ended it."""


class NotAcceptableError(OntokeelError):
    pass


class Queries:
    def __init__(self, place: Place, seconds: float) -> None:
        self._place, self.seconds = place, seconds
        self._ready: SimpleQueue[Worker] = SimpleQueue()
        self._slow = BoundedSemaphore(_MOST_SLOW)
        for _ in range(_READY):
            self._hire()

    def run(
        self,
        sparql: str,
        for_solutions: str | None = SOLUTION_TYPES[0],
        for_graph: str | None = SOLUTION_TYPES[0],
        dataset: Mapping[str, Sequence[str]] | None = None,
    ) -> tuple[str, bytes]:
        """Gives the media type that fits the kind of query, and the answer in that."""
        try:
            worker = self._ready.get(timeout=self.seconds + 10)
        except Empty:
            raise StoppedError("The server is too busy. Try again.") from None
        worker.start(_answered, self._place, sparql, for_solutions, for_graph, dataset or {})
        try:
            kind, content = worker.outcome(min(_QUICK, self.seconds))
        except OntokeelError:
            self._ready.put(worker)
            raise
        except (TimeoutError, CrashError) as error:
            self._hire()
            kind, content = self._waited_for(worker, isinstance(error, CrashError))
        else:
            self._ready.put(worker)
        if kind is None:
            raise NotAcceptableError(f"This query's answer comes as one of: {content}.")
        return kind, content

    def _waited_for(self, worker: Worker, has_crashed: bool) -> Any:
        is_admitted = self._slow.acquire(blocking=False)
        try:
            if not is_admitted:
                raise StoppedError(f"{_MOST_SLOW} long queries are running already. Try again.")
            worker.give_way()
            with suppress(CrashError):
                if not has_crashed:
                    return worker.outcome(max(self.seconds - _QUICK, 0))
            raise StoppedError("The query was stopped: it is nested too deep, or needs over 4 GiB.")
        except TimeoutError:
            raise StoppedError(
                f"The query was stopped at the time limit of {self.seconds:g} s."
            ) from None
        finally:
            worker.stop()
            if is_admitted:
                self._slow.release()

    def _hire(self) -> None:
        def hired() -> None:
            worker = Worker()
            with suppress(OntokeelError, CrashError):
                worker.call(_prepare, self._place)
            self._ready.put(worker)

        Thread(target=hired, daemon=True).start()


_graph_at = cache(KnowledgeGraph)


def _prepare(place: Place) -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    _graph_at(place).query("ASK {}")


def _answered(
    place: Place,
    sparql: str,
    for_solutions: str | None,
    for_graph: str | None,
    dataset: Mapping[str, Sequence[str]],
) -> tuple[str | None, bytes | str]:
    try:
        graphs = {name: list(map(ox.NamedNode, iris)) for name, iris in dataset.items()}
    except ValueError as error:
        raise OntokeelError(f"A graph's name is no IRI: {error}") from error
    with _graph_at(place).results(sparql, None, **graphs) as results:
        is_graph = isinstance(results, ox.QueryTriples)
        if (kind := for_graph if is_graph else for_solutions) is None:
            return None, ", ".join(GRAPH_TYPES if is_graph else SOLUTION_TYPES)
        if kind == "text/csv" or (is_graph and kind not in GRAPH_TYPES):
            answer = Answer.of(results, _Capped())
            return kind, (answer.to_csv() if kind == "text/csv" else answer.to_json()).encode()
        form: Any = (ox.RdfFormat if is_graph else ox.QueryResultsFormat).from_media_type(kind)
        try:
            results.serialize(output := _Capped(), form)
        except (OSError, RuntimeError) as error:
            raise OntokeelError(f"The query failed: {error}") from error
        return kind, output.getvalue()


class _Capped(io.BytesIO):
    def write(self, content: Any) -> int:
        if self.tell() > _LARGEST_ANSWER:
            raise OSError(f"its answer is larger than {_LARGEST_ANSWER // 2**20} MiB. Add a LIMIT.")
        return super().write(content)
