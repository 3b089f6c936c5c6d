"""What holds for a store wherever it is."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from kg.places import open_store
from ontokeel import OntokeelError
from tests.conftest import on_both_stores

pytestmark = on_both_stores
RULES = ("--domain", "flight-control", "--extractor", "rules")


def test_extracting_again_changes_nothing(project):
    project.extract("a.txt", "The ELAC controls the rudder.")
    before = open_store(project.store).state()
    report = project.extract("a.txt", "The ELAC controls the rudder.")
    assert open_store(project.store).state() == before
    assert report.accepted == 1


def test_an_edited_file_replaces_its_earlier_version(project):
    project.extract("a.txt", "The ELAC controls the rudder.")
    project.extract("a.txt", "The SEC controls the spoilers.")
    assert project.facts() == {"SEC control spoiler"}
    assert not project.holds('[] rdfs:label "rudder"@en')


def test_removing_a_document_keeps_facts_that_another_supports(project):
    project.extract("old/a.txt", "The ELAC controls the rudder. The SEC controls the spoilers.")
    project.extract("new/a.txt", "The ELAC controls the rudder.")
    assert project.graph.documents() == ["new/a.txt", "old/a.txt"]
    project.graph.remove("old/a.txt")
    [fact] = project.graph.facts()
    assert [evidence.document for evidence in fact.evidence] == ["new/a.txt"]


def test_writers_at_once_all_get_in(project):
    names = [project.write(f"{n}.txt", f"SEC {n} controls the spoilers.").name for n in range(1, 5)]
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(lambda name: project.run("extract", name, *RULES), names))
    assert [run.code for run in runs] == [0] * 4
    assert project.graph.documents() == names


def test_a_run_whose_report_cannot_be_written_leaves_the_store_as_it_was(project):
    project.extract("a.txt", "The ELAC controls the rudder.")
    before = project.triples()
    with pytest.raises(OntokeelError, match="report cannot be written"):
        project.extract("b.txt", "The SEC controls the spoilers.", report=project.folder / "a.txt")
    assert project.triples() == before
