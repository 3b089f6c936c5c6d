"""Where a run's documents are extracted: here, in local processes, or on a Dask cluster."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from pathlib import Path

from extractors.neural.sessions import cores
from extractors.reading.files import checked_file
from kg.domains import Domain
from kg.errors import OntokeelError
from ontokeel.extraction.method import Extraction
from ontokeel.extraction.parcels import Crew, Parcel
from ontokeel.extraction.pending import Pending
from ontokeel.harvest import Harvest, Progress
from ontokeel.reports.verdict import Skipped

Harvests = Iterator[tuple[str, Harvest]]
_MOST_WORKERS = 256


def extract_files(
    files: Mapping[str, Path],
    extraction: Extraction,
    domain: Domain,
    pending: Pending,
    workers: int,
    scheduler: str | None,
    progress: Progress,
) -> Harvest:
    """A document that the store or an interrupted run has already is not read again."""
    if not 1 <= workers <= _MOST_WORKERS:
        raise OntokeelError(f"--workers is {workers}, and must be from 1 to {_MOST_WORKERS}.")
    if scheduler and workers > 1:
        raise OntokeelError("A cluster has its own workers. Give --workers or --scheduler.")
    prints = {name: extraction.fingerprint(name, path) for name, path in files.items()}
    done = pending.known(prints)
    sizes = {n: 1 + files[n].stat().st_size if prints[n] else 1 for n in files if n not in done}
    total, finished = sum(sizes.values()), 0

    def advance(name: str, share: float) -> None:
        progress(name, (finished + share * sizes[name]) / total)

    # The largest first, so that no worker starts on one when the others are done.
    order = {name: files[name] for name in sorted(sizes, key=lambda name: -sizes[name])}
    if scheduler and order:
        from ontokeel.extraction.cluster import on_cluster

        harvests = on_cluster(order, Parcel.of(domain, extraction.method), scheduler)
    elif workers > 1:
        parcel = Parcel.of(domain, extraction.method, threads=max(cores() // workers, 1))
        harvests = _on_workers(order, parcel, workers)
    else:
        harvests = _here(order, extraction, advance)
    for name, harvest in harvests:
        done[name] = harvest.stamped(prints[name])
        pending.keep(prints[name], done[name])
        advance(name, 1)
        finished += sizes[name]
    return Harvest.joined([Harvest(notes=extraction.notes), *(done[name] for name in files)])


def content_of(name: str, path: Path) -> bytes | Harvest:
    """A file's bytes, or why it is skipped."""
    try:
        with checked_file(path):
            return path.read_bytes()
    except OntokeelError as error:
        return Harvest(skipped=[Skipped.of_error(name, path, error)])


def _here(files: Mapping[str, Path], extraction: Extraction, advance: Progress) -> Harvests:
    for name, path in files.items():
        advance(name, 0)
        yield name, extraction.harvest(name, path, partial(advance, name))


def _on_workers(files: Mapping[str, Path], parcel: Parcel, workers: int) -> Harvests:
    crew, threads = Crew(parcel), ThreadPoolExecutor(workers)

    def harvest(name: str) -> tuple[str, Harvest]:
        content = content_of(name, files[name])
        return name, crew.harvest(name, content) if isinstance(content, bytes) else content

    try:
        for future in as_completed([threads.submit(harvest, name) for name in files]):
            yield future.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        crew.stop()
