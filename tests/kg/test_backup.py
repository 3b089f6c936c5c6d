import pyoxigraph as ox
import pytest
from rdflib import Dataset

from ontokeel import KnowledgeGraph, OntokeelError
from tests.conftest import Project, on_both_stores

TEXT = "The hydraulic actuator drives the rudder. The servo jack drives the elevator."


@pytest.fixture
def backup(project):
    project.extract("a.txt", TEXT)
    project.load("b.ttl", ':a a fc:Power ; rdfs:comment "07"^^xsd:int ; fc:drive :untyped .')
    review = project.graph.review
    review.reject(next(f.id for f in project.graph.facts() if f.object == "rudder"))
    review.merge("servo jack", "hydraulic actuator")
    review.add("yaw computer", "control", "elevator")
    review.undo()
    review.annotate({"text": "The ELAC."})
    assert project.run("backup", "backup.nq").code == 0
    return project.folder / "backup.nq"


@on_both_stores
def test_a_restored_store_has_all_and_goes_on_as_the_old_one_would(project, backup):
    assert len(Dataset().parse(backup, format="nquads").default_graph) == len(project.triples())
    other = Project(project.folder / "other")
    other.graph.restore(backup)
    assert other.triples() == project.triples()
    assert other.graph.review.decisions() == project.graph.review.decisions()
    assert other.graph.review.annotation("The ELAC.")
    for each in (project, other):
        each.extract("a.txt", f"Notes. {TEXT}")
        each.graph.review.undo()
    assert other.triples() == project.triples()
    other.graph.export(other.folder / "graph.nq", "nquads")
    assert any(quad.object.value == "07" for quad in ox.parse(path=other.folder / "graph.nq"))


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda lines: lines[:-5], "no whole backup"),
        (lambda lines: [*lines[:-5], lines[-5][:30]], "no whole backup"),
        (lambda lines: [*lines[:9], *lines[10:]], "no whole backup"),
        (lambda lines: [lines[0].replace('"1"', '"9"'), *lines[1:]], "format 9"),
        (lambda lines: ["<urn:a> <urn:b> <urn:c> ."], "no backup"),
    ],
)
def test_what_is_no_whole_backup_makes_no_store(project, backup, spoil, words):
    backup.write_text("\n".join(spoil(backup.read_text("utf-8").splitlines())), "utf-8")
    with pytest.raises(OntokeelError, match=words):
        KnowledgeGraph(project.folder / "new").restore(backup)
    assert not (project.folder / "new").exists()


def test_a_backup_is_never_restored_over_a_store(project, backup):
    done = project.run("restore", backup)
    assert done.code == 2 and "there is a store here" in done.err
