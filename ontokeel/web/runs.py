"""Uploaded files, and the runs that extract them: one after another, each in its own process.

Both are kept in the store's workspace. A file lies there under a digest of its name.
"""

import json
import re
import shutil
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path, PureWindowsPath
from typing import IO, Any
from uuid import uuid4

from extractors.reading.kinds import kind_of
from kg import names
from kg.errors import OntokeelError
from kg.places import Place
from kg.saving import replacing, write_text
from kg.vocabulary import derived, local_name
from ontokeel.graph import KnowledgeGraph
from ontokeel.worker import CrashError, Worker, tell

UPLOADS = "uploads/"
"""How the name of an uploaded document starts."""
_LONGEST_NAME, _KEPT_RUNS = 200, 200


@dataclass(frozen=True)
class Choice:
    """How an upload is to be read."""

    domain: str
    scope: str = ""
    text_column: str = ""
    date_order: str = ""


@dataclass(frozen=True)
class Run:
    id: str
    documents: list[str]
    choice: Choice
    started: str
    state: str = "waiting"
    """Then `running`, and at last `passed`, `failed`, or `error` if nothing was stored."""
    share: float = 0
    summary: dict[str, Any] = field(default_factory=dict)
    """What `extract --format json` prints."""
    messages: list[str] = field(default_factory=list)

    @property
    def is_over(self) -> bool:
        return self.state not in ("waiting", "running")


class Runs:
    def __init__(self, graph: KnowledgeGraph) -> None:
        self._graph, self._folder = graph, graph.store.workspace()
        self._line = ThreadPoolExecutor(1)
        self._worker: Worker | None = None
        self._runs = {
            run.id: run for path in self._folder.glob("runs/*/run.json") if (run := _read(path))
        }

    def receive(self, files: Sequence[tuple[str, IO[bytes]]]) -> list[str]:
        """Keep all of the named files or none, and give their documents' names."""
        documents = [_document_for(filename) for filename, _ in files]
        for name in (name for name, count in Counter(documents).items() if count > 1):
            raise OntokeelError(f"{name}: two of the files have this name. Rename one.")
        for path, (_, content) in zip(map(self._file, documents), files, strict=True):
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as partial, partial.open("wb") as file:
                shutil.copyfileobj(content, file)
        return documents

    def start(self, documents: list[str], choice: Choice, options: Mapping[str, Any]) -> Run:
        """`options` are further ones of `extract`."""
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        run = self._note(Run(uuid4().hex[:12], documents, choice, now))
        for name in documents:
            write_text(self._file(name).with_suffix(".choice"), json.dumps(asdict(choice)))
        self._line.submit(self._carry_out, run, options)
        for old in self.all()[_KEPT_RUNS:]:
            shutil.rmtree(self.folder_of(self._runs.pop(old.id)), ignore_errors=True)
        return run

    def choice_for(self, document: str) -> Choice | None:
        """How a document was last read, if it was uploaded here."""
        with suppress(OSError):
            return Choice(**json.loads(self._file(document).with_suffix(".choice").read_bytes()))
        return None

    def forget(self, document: str) -> None:
        for path in (self._file(document), self._file(document).with_suffix(".choice")):
            path.unlink(missing_ok=True)

    def all(self) -> list[Run]:
        """The latest first."""
        return sorted(self._runs.values(), key=lambda run: run.started, reverse=True)

    def get(self, run: str) -> Run:
        if run not in self._runs:
            raise OntokeelError(f"{run}: there is no such run.")
        return self._runs[run]

    def folder_of(self, run: Run) -> Path:
        """Where its report is."""
        return self._folder / "runs" / run.id

    def stop(self) -> None:
        self._line.shutdown(wait=False, cancel_futures=True)
        if self._worker:
            self._worker.stop()

    def _carry_out(self, run: Run, options: Mapping[str, Any]) -> None:
        def advance(share: float) -> None:
            self._runs[run.id] = replace(run, state="running", share=share)

        advance(0)
        graph, files = self._graph, {name: self._file(name) for name in run.documents}
        try:
            worker = self._worker = Worker()
            worker.give_way()
            arguments = graph.place, graph.root, files, run.choice, self.folder_of(run), options
            code, summary, messages = worker.call(_extracted, *arguments, told=advance)
        except (OntokeelError, CrashError, OSError) as error:
            code, summary, messages = 2, {}, [str(error)]
        finally:
            if self._worker:
                self._worker.stop()
        state = ("passed", "failed", "error")[code]
        self._note(replace(run, state=state, share=1, summary=summary, messages=messages))

    def _note(self, run: Run) -> Run:
        self._runs[run.id] = run
        self.folder_of(run).mkdir(parents=True, exist_ok=True)
        write_text(self.folder_of(run) / "run.json", json.dumps(asdict(run)))
        return run

    def _file(self, document: str) -> Path:
        ending = Path(document).suffix.lower() if kind_of(document) else ""
        return self._folder / "uploads" / f"{local_name(derived('file', document).value)}{ending}"


def _document_for(filename: str) -> str:
    name = names.plain(re.sub(r"[\x00-\x1f]", " ", PureWindowsPath(filename).name))
    if kind_of(name) is None or len(name) > _LONGEST_NAME:
        raise OntokeelError(
            f"{name[:_LONGEST_NAME]}: upload a .pdf, .docx, .html, .md, .txt, .csv, .xlsx or "
            f".jsonl file, with a name of up to {_LONGEST_NAME} characters."
        )
    return UPLOADS + name


def _read(path: Path) -> Run | None:
    """A damaged note on an old run must not keep the server from starting."""
    try:
        fields = json.loads(path.read_bytes())
        run = Run(**fields | {"choice": Choice(**fields["choice"])})
    except (OSError, ValueError, KeyError, TypeError):
        return None
    cut_short = replace(run, state="error", messages=["The server was stopped during this run."])
    return run if run.is_over else cut_short


def _extracted(
    place: Place,
    root: Path,
    files: Mapping[str, Path],
    choice: Choice,
    folder: Path,
    options: Mapping[str, Any],
) -> tuple[int, dict[str, Any], list[str]]:
    """In the worker."""
    from extractors.opening import best_kind
    from extractors.reuse.headings import is_for_reports
    from kg.schema import Schema

    due = 0.0

    def progress(what: str, share: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + 0.2
            tell(share)

    graph, schema = KnowledgeGraph(place, root), Schema.load(options["domain"])
    if is_for_reports(schema):
        report = graph.reuse.index(
            files, domain=options["domain"], report=folder, progress=progress
        )
    else:
        chosen = {name: value for name, value in asdict(choice).items() if value}
        given = {"extractor": best_kind(schema, options.get("model")), **chosen, **options}
        report = graph.extract(files, **given, report=folder, progress=progress)
    messages = [*map(str, report.skipped[:20]), *report.failures, *report.notes]
    return report.exit_code, report.summary(), messages
