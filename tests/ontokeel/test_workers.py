"""However a run is spread over processes, and whatever befalls those, it gives one graph."""

import shutil
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from threading import Event, Thread

import pytest

from extractors.opening import BUNDLED_MODELS
from ontokeel import OntokeelError
from tests.conftest import ROOT, Project
from tests.servers import free_port, listening, program, until

psutil = pytest.importorskip("psutil")
RULES = ("--domain", "flight-control", "--extractor", "rules")
POISON = """
import os, sys
def watch(event, arguments):
    if event == "open" and str(arguments[0]).endswith(".text") and "r" in str(arguments[1]):
        if "_serve" in sys.orig_argv[-1]:
            os.abort()
sys.addaudithook(watch)
"""


def with_documents(folder):
    project = Project(folder)
    for n in range(1, 7):
        project.write(
            f"docs/{n}.txt", " ".join(f"SEC {n} controls spoiler {k}." for k in range(40))
        )
    project.write("docs/empty.txt", "")
    shutil.copy(ROOT / "examples/k200-flight-controls.pdf", folder / "docs")
    shutil.copytree(BUNDLED_MODELS / "flight-control", folder / "own-model")
    return project


def extracted(project, **options):
    folder = project.folder
    report = project.graph.extract(
        folder / "docs", "flight-control", model=folder / "own-model", **options
    )
    return report.to_json(), project.triples()


@pytest.fixture(scope="module")
def by_one_process(tmp_path_factory):
    return extracted(with_documents(tmp_path_factory.mktemp("one")))


@contextmanager
def killing(victims):
    """Kills the first process that `victims` finds."""
    killed = Event()

    def kill():
        until(victims)[0].kill()
        killed.set()

    Thread(target=kill, daemon=True).start()
    yield
    assert killed.is_set()


def at_work(parent):
    with suppress(psutil.Error):
        own = (each for each in parent.children() if "_serve" in " ".join(each.cmdline()))
        return [each for each in own if each.cpu_times().user > 0.5]


def test_two_workers_give_the_graph_of_one_process_though_one_is_killed(tmp_path, by_one_process):
    with killing(lambda: at_work(psutil.Process())):
        assert extracted(with_documents(tmp_path), workers=2) == by_one_process
    until(lambda: not at_work(psutil.Process()))


def test_a_cluster_gives_that_graph_though_a_worker_is_killed(tmp_path, by_one_process):
    port, far = free_port(), tmp_path / "far"
    far.mkdir()
    dask, address = program("dask"), f"tcp://127.0.0.1:{port}"
    quiet, local = {"stderr": subprocess.DEVNULL, "cwd": far}, ["--host", "127.0.0.1"]
    local += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:
        stack.enter_context(listening([dask, "scheduler", "--port", port, *local], port, **quiet))
        command = [dask, "worker", address, "--nthreads", "1", "--no-nanny", *local]
        workers = [stack.enter_context(psutil.Popen(command, **quiet)) for _ in range(2)]
        for each in workers:
            stack.callback(lambda each=each: each.is_running() and each.kill())
        with killing(lambda: [each for each in workers if at_work(each)]):
            assert extracted(with_documents(tmp_path / "near"), scheduler=address) == by_one_process
        until(lambda: not any(map(at_work, workers)))


def test_a_scheduler_that_is_not_there_is_named(project):
    with pytest.raises(OntokeelError, match="Is its scheduler running"):
        project.extract("a.txt", "The SEC controls it.", scheduler="nonsense://127.0.0.1:1")


def test_a_document_that_crashes_its_worker_is_reported_and_the_rest_goes_in(project):
    project.write("docs/a.txt", "The SEC controls the spoilers.")
    project.write("docs/poison.text", "The ELAC controls the rudder.")
    hooks = project.write("hooks/sitecustomize.py", POISON).parent
    arguments = ("extract", "docs", *RULES, "--workers", 2, "--format", "json")
    done = project.run(*arguments, PYTHONPATH=str(hooks))
    [skipped] = done.json["skipped"]
    assert done.code == 1 and skipped["document"] == "docs/poison.text"
    assert "crashed its worker" in skipped["reason"] and "SIGABRT" in skipped["reason"]
    assert project.facts() == {"SEC control spoiler"}


def test_unchanged_documents_are_not_read_again_and_count_as_before(project):
    project.write("docs/a.txt", "The SEC controls the spoilers.")

    def run(**options):
        return project.graph.extract(project.folder / "docs", "flight-control", **options)

    project.write("docs/b.txt", "The ELAC controls the rudder. 液压泵驱动方向舵。")
    first, second = run(), run()
    assert (first.unchanged, second.unchanged) == (0, 2)
    assert first.to_json() == second.to_json() and second.exit_code == 1
    project.write("docs/b.txt", "The ELAC controls the elevators.")
    assert run().unchanged == 1 and "ELAC control elevator" in project.facts()
    assert [run(**each).unchanged for each in ({"scope": "A"}, {"extractor": "rules"})] == [0, 0]


def test_a_document_that_goes_during_a_run_does_not_pass_as_unchanged(project):
    project.extract("a.txt", "The SEC controls the spoilers.")
    with pytest.raises(OntokeelError, match="another run has changed it"):
        project.extract(
            "a.txt",
            "The SEC controls the spoilers.",
            progress=lambda *_: project.graph.remove("a.txt"),
        )


def test_an_interrupted_run_goes_on_where_it_was(project, monkeypatch):
    monkeypatch.setattr("ontokeel.extraction.pending._LONG", 0)
    for name, unit in [("a", "ELAC"), ("b", "SEC")]:
        project.write(f"docs/{name}.txt", f"The {unit} controls the rudder.")
    read = []

    def progress(what, share):
        if what == "docs/b.txt" and "again" not in read:
            raise KeyboardInterrupt
        read.append(what)

    with pytest.raises(KeyboardInterrupt):
        project.graph.extract(project.folder / "docs", "flight-control", progress=progress)
    read[:] = ["again"]
    report = project.graph.extract(project.folder / "docs", "flight-control", progress=progress)
    assert "docs/a.txt" not in read and (report.documents, report.accepted) == (2, 2)
    assert not list(project.folder.rglob("pending/*"))
