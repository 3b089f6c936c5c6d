"""Extracting one document in a worker, which shares no disk with the caller."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from uuid import uuid4

from extractors.neural.sessions import THREADS
from kg.domains import Domain
from kg.rulebook import schema_of
from ontokeel.extraction.method import Extraction, Method
from ontokeel.harvest import Harvest
from ontokeel.reports.verdict import Skipped
from ontokeel.worker import CrashError, Worker

_THREAD_LIMITS = (THREADS, "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS")
_TRIES = 2
"""A worker that is killed from outside is no fault of its document's."""


@dataclass(frozen=True)
class Parcel:
    """A run's ontology, options and model. The encoder goes by its name."""

    domain: Domain = field(compare=False)
    method: Method = field(compare=False)
    model_files: dict[str, bytes] = field(compare=False)
    threads: int | None = field(compare=False)
    run: str = field(default_factory=lambda: uuid4().hex)

    @staticmethod
    def of(domain: Domain, method: Method, threads: int | None = None) -> "Parcel":
        model = method.model and method.model.resolve()
        files = {f.name: f.read_bytes() for f in model.iterdir() if f.is_file()} if model else {}
        return Parcel(domain, replace(method, model=model), files, threads)


class Crew:
    """The worker processes of one run on one machine. Each thread that comes gets its own."""

    def __init__(self, parcel: Parcel) -> None:
        self._parcel, self._is_stopped = parcel, False
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        self._all: list[Worker] = []

    def harvest(self, name: str, content: bytes) -> Harvest:
        cause = "the run was stopped"
        for _ in range(_TRIES):
            if self._is_stopped:
                break
            worker = self._free_worker()
            try:
                harvest = worker.call(_harvest, self._parcel, name, content)
            except CrashError as error:
                worker.stop()
                cause = str(error)
            else:
                self._idle.put(worker)
                return harvest
        return crashed(name, cause)

    def stop(self) -> None:
        self._is_stopped = True
        for worker in self._all:
            worker.stop()

    def _free_worker(self) -> Worker:
        try:
            return self._idle.get_nowait()
        except Empty:
            threads = self._parcel.threads
            worker = Worker(dict.fromkeys(_THREAD_LIMITS, str(threads)) if threads else {})
            self._all.append(worker)
            return worker


def crashed(name: str, cause: str) -> Harvest:
    return Harvest(skipped=[Skipped(name, None, f"it crashed its worker each time: {cause}.")])


def _harvest(parcel: Parcel, name: str, content: bytes) -> Harvest:
    """In the worker. Nothing is left on its disk between two documents."""
    with TemporaryDirectory() as scratch:
        path = Path(scratch, f"document{Path(name).suffix}")
        path.write_bytes(content)
        return _opened(parcel).harvest(name, path)


@lru_cache(maxsize=1)
def _opened(parcel: Parcel) -> Extraction:
    if parcel.method.model is None:
        return Extraction(schema_of(parcel.domain), parcel.method)
    with TemporaryDirectory() as scratch:
        model = Path(scratch, parcel.method.model.name)
        model.mkdir()
        for name, content in parcel.model_files.items():
            (model / name).write_bytes(content)
        return Extraction(schema_of(parcel.domain), replace(parcel.method, model=model))
