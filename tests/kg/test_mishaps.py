"""Whatever ends a change, the store opens, each document is whole, and no decision is lost."""

import multiprocessing
import os
import re
import signal
import sys
import time
from contextlib import suppress
from random import Random

import pytest

from kg.draft import Draft
from kg.update import rebuilt
from ontokeel import KnowledgeGraph, OntokeelError
from tests.conftest import Project

resource = pytest.importorskip("resource")
DOCUMENTS, FACTS = ("a.txt", "b.txt"), 12
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["ontokeel.extraction.spreading", "ontokeel.run", __name__])


def work(folder, seed, pipe, largest_file=None):
    """Extracts, replaces, removes and reviews without end, and tells each confirmed decision."""
    project, random = Project(folder), Random(seed)
    sys.unraisablehook = lambda _: None
    # A shell's background job inherits the order to ignore Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def extract(name):
        unit = random.choice(["SEC", "FCC", "ELAC"])
        text = " ".join(f"{unit} {n} controls spoiler {n}." for n in range(FACTS))
        file = project.write(f"source-{seed % 2}.txt", text)
        project.graph.extract({name: file}, "flight-control", extractor="rules", scope=name)

    def decide(_):
        for fact in project.graph.facts()[:1] or project.graph.facts("rejected")[:1]:
            verdict = random.choice([project.graph.review.accept, project.graph.review.reject])
            [decision] = verdict(fact.id, reviewer=str(seed)).decisions
            pipe.send((decision.number, decision.reviewer))

    with suppress(KeyboardInterrupt):
        started = time.perf_counter()
        with suppress(OntokeelError):
            extract(DOCUMENTS[0])
        if largest_file:
            resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
        pipe.send(time.perf_counter() - started)
        while True:
            try:
                random.choice([extract, project.graph.remove, decide])(random.choice(DOCUMENTS))
            except OntokeelError as error:
                if not re.search("no such|changed it meanwhile", str(error)):
                    pipe.send(str(error))


def check(folder, confirmed):
    graph = KnowledgeGraph(folder / "ontokeel-store")
    facts = [fact for status in ("accepted", "rejected") for fact in graph.facts(status)]
    for name in DOCUMENTS:
        units = [fact.subject.split()[0] for fact in facts if fact.evidence[0].document == name]
        assert (len(units), len(set(units))) == (
            (FACTS, 1) if name in graph.documents() else (0, 0)
        )
    assert confirmed <= {(each.number, each.reviewer) for each in graph.review.decisions()}


def suffer(folder, seeds, end, **options):
    """Gives all that the writers told."""
    pipes, told = [PROCESSES.Pipe(duplex=False) for _ in seeds], []
    writers = [
        PROCESSES.Process(target=work, args=(folder, seed, pipe), kwargs=options)
        for seed, (_, pipe) in zip(seeds, pipes, strict=True)
    ]
    for writer, (_, theirs) in zip(writers, pipes, strict=True):
        writer.start()
        theirs.close()
    # The end comes within a few writes, however slow the machine.
    first_write = max(ours.recv() for ours, _ in pipes)
    time.sleep(Random(seeds[0]).uniform(0, 1.5 * first_write))
    for writer, (ours, _) in zip(writers, pipes, strict=True):
        while writer.is_alive():
            os.kill(writer.pid, end)
            writer.join(1)
        with suppress(EOFError, OSError):
            while True:
                told.append(ours.recv())
    return told


@pytest.mark.parametrize(
    ("end", "times", "writers"),
    [(signal.SIGKILL, 100, 1), (signal.SIGKILL, 10, 2), (signal.SIGINT, 10, 1)],
    ids=["kill", "two writers", "ctrl-c"],
)
def test_a_writer_that_is_ended_at_any_moment_leaves_the_store_whole(tmp_path, end, times, writers):
    confirmed = set()
    for seed in range(0, times * writers, writers):
        confirmed.update(suffer(tmp_path, range(seed, seed + writers), end))
        check(tmp_path, confirmed)
    assert confirmed
    with KnowledgeGraph(tmp_path / "ontokeel-store").store.snapshot() as snapshot:
        afresh = rebuilt(Draft(snapshot)).changes()[1]
        assert {q for q in snapshot if str(q.graph_name) == "DEFAULT"} == {
            q for q in afresh if str(q.graph_name) == "DEFAULT"
        }


def test_a_write_that_finds_no_room_leaves_the_store_whole_and_says_so(tmp_path):
    told = []
    for seed, largest in enumerate([1000, 20_000, 70_000, 100_000, 140_000, 200_000]):
        told += suffer(tmp_path, [seed], signal.SIGKILL, largest_file=largest)
        check(tmp_path, {each for each in told if isinstance(each, tuple)})
    errors = [each for each in told if isinstance(each, str)]
    assert errors and all("could not be written, and is as it was" in each for each in errors)
