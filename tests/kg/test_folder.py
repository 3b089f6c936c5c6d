"""What only a store in a folder can meet."""

import json
import subprocess
import time
from random import Random

import pytest

from kg.places import open_store
from ontokeel import KnowledgeGraph, OntokeelError

RULES = ("--domain", "flight-control", "--extractor", "rules")


def test_a_reader_keeps_its_snapshot_while_a_writer_goes_on(project):
    project.extract("a.txt", "The ELAC controls the rudder.")
    with open_store(project.folder / "ontokeel-store").snapshot() as snapshot:
        size = len(snapshot)
        project.graph.remove("a.txt")
        project.extract("b.txt", "The SEC controls the spoilers and the slats.")
        assert len(list(snapshot)) == size
    project.graph.remove("b.txt")
    assert len(list((project.folder / "ontokeel-store").glob("data-*"))) == 1


def test_a_killed_run_leaves_the_document_wholly_old_or_wholly_new(project):
    versions = [
        " ".join(f"{unit} {n} controls spoiler {n}." for n in range(200)) for unit in ("SEC", "FCC")
    ]
    project.extract("a.txt", versions[0])
    random = Random(1)
    for attempt in range(8):
        new = 1 - ("FCC 1 control spoiler 1" in project.facts())
        project.write("a.txt", versions[new])
        before = set((project.folder / "ontokeel-store").glob("data-*"))
        with subprocess.Popen(
            project.command("extract", "a.txt", *RULES), cwd=project.folder
        ) as run:
            while (
                run.poll() is None
                and set((project.folder / "ontokeel-store").glob("data-*")) == before
            ):
                time.sleep(0.002)
            time.sleep(random.uniform(0, 0.04 * attempt))
            run.kill()
        facts = project.facts()
        assert len(facts) == 200
        assert len({fact.split()[0] for fact in facts}) == 1
    assert project.extract("a.txt", versions[0]).accepted == 200


def test_a_mistyped_store_is_named_and_not_made(project):
    project.extract("a.txt", "The ELAC controls the rudder.")
    mistyped = KnowledgeGraph(project.folder / "ontokeel-stor")
    for use in (mistyped.facts, lambda: mistyped.query("ASK {}"), lambda: mistyped.remove("a.txt")):
        with pytest.raises(OntokeelError, match=r"no store here.*Did you mean ontokeel-store"):
            use()
    assert not (project.folder / "ontokeel-stor").exists()


def test_a_folder_of_other_files_is_not_made_a_store(project):
    manual = project.write("a.txt", "The ELAC controls the rudder.")
    with pytest.raises(OntokeelError, match="not a store"):
        KnowledgeGraph(project.folder).extract(manual, "flight-control")
    assert list(project.folder.iterdir()) == [manual]


def test_a_store_of_a_later_format_is_refused(project):
    project.extract("a.txt", "The ELAC controls the rudder.")
    project.write("ontokeel-store/store.json", json.dumps({"format": 99}))
    with pytest.raises(OntokeelError, match="format 99"):
        project.extract("a.txt", "The SEC controls the rudder.")


@pytest.mark.parametrize("documents", ["a", "ab"])
def test_a_store_that_lost_its_manifest_is_not_taken_for_a_new_one(project, documents):
    for name in documents:
        project.extract(f"{name}.txt", "The ELAC controls the rudder.")
    (project.store / "store.json").unlink()
    with pytest.raises(OntokeelError, match="lost its store") as refusal:
        project.extract("c.txt", "The SEC controls the spoilers.")
    (project.store / "store.json").write_text(str(refusal.value).partition(" as ")[2][:-1])
    assert project.facts() == {"ELAC control rudder"}


def test_a_users_folder_in_the_store_is_left_alone(project):
    project.extract("a.txt", "The ELAC controls the rudder.")
    kept = project.write("ontokeel-store/data-2024-manuals/a.txt", "Mine.")
    project.graph.remove("a.txt")
    assert kept.exists()


def test_output_keeps_a_files_mode_and_adds_to_a_log(project):
    project.extract("a.txt", "The ELAC controls the rudder.")
    (backup := project.write("b.nq", "")).chmod(0o600)
    project.graph.backup(backup)
    assert backup.stat().st_mode & 0o777 == 0o600
    with (log := project.write("log", "Earlier.\n")).open("ab") as out:
        command = project.command("export", "/dev/stdout", "--to", "nquads")
        subprocess.run(command, cwd=project.folder, stdout=out, check=True)
    assert log.read_text().startswith("Earlier.\n<")
