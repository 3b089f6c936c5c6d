"""Extraction on a Dask cluster. Each Dask worker hands its documents to processes of its own, so
one that crashes takes no Dask worker with it."""

import time
from collections.abc import Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from threading import Lock
from typing import Any

from kg.errors import OntokeelError, needs_extra
from ontokeel.extraction.parcels import Crew, Parcel, crashed
from ontokeel.extraction.spreading import Harvests, content_of
from ontokeel.harvest import Harvest

_PATIENCE = 60
"""Seconds for which the cluster may be without a worker."""
_crews: dict[str, Crew] = {}
_hiring = Lock()


def on_cluster(files: Mapping[str, Path], parcel: Parcel, address: str) -> Harvests:
    try:
        from distributed import KilledWorker
    except ImportError as error:
        raise OntokeelError(f"--scheduler {needs_extra('dask')}") from error

    waiting, running = list(files)[::-1], dict[Any, str]()
    with _connected(address, parcel) as client:
        # As a task and not as scattered data, so that it outlives the workers that hold it.
        sent = client.submit(_checked, parcel, version("ontokeel"), key=f"parcel-{parcel.run}")
        while waiting or running:
            room = 2 * _threads(client, address) - len(running)
            for name in (waiting.pop() for _ in range(min(room, len(waiting)))):
                if isinstance(content := content_of(name, files[name]), Harvest):
                    yield name, content
                else:
                    running[client.submit(_harvest, sent, name, content, pure=False)] = name
            for future in _finished(list(running)):
                name = running.pop(future)
                try:
                    yield name, future.result()
                except KilledWorker:
                    yield name, crashed(name, "the Dask worker died")


@contextmanager
def _connected(address: str, parcel: Parcel) -> Iterator[Any]:
    from distributed import Client

    try:
        with Client(address, timeout=10) as client:
            try:
                yield client
            finally:
                with suppress(Exception):
                    client.run(_dismiss, parcel.run, on_error="ignore")
    except OntokeelError:
        raise
    # Dask lets through whatever its connections, or its workers' imports, raise.
    except (Exception, CancelledError) as error:
        raise OntokeelError(
            f"{address}: the Dask cluster failed: {error}. Is its scheduler running, and has each "
            "of its machines this release of ontokeel?"
        ) from error


def _threads(client: Any, address: str) -> int:
    deadline = time.monotonic() + _PATIENCE
    while not (threads := sum(client.nthreads().values())):
        if time.monotonic() > deadline:
            raise OntokeelError(f"{address}: the cluster has had no worker for {_PATIENCE} s.")
        time.sleep(0.5)
    return int(threads)


def _finished(futures: list[Any]) -> list[Any]:
    from distributed import wait

    with suppress(TimeoutError):
        if futures:
            wait(futures, timeout=5, return_when="FIRST_COMPLETED")
    return [future for future in futures if future.done()]


def _checked(parcel: Parcel, release: str) -> Parcel:
    if release != version("ontokeel"):
        raise OntokeelError(f"A worker has ontokeel {version('ontokeel')}, and not {release}.")
    return parcel


def _harvest(parcel: Parcel, name: str, content: bytes) -> Harvest:
    with _hiring:
        crew = _crews.setdefault(parcel.run, Crew(parcel))
    return crew.harvest(name, content)


def _dismiss(run: str) -> None:
    if crew := _crews.pop(run, None):
        crew.stop()
