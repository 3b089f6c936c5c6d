"""The examples in the docs run as they stand."""

import re
import shlex
import shutil

import pytest

from tests.conftest import ROOT, Project

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "corpora/README.md"]


def examples(language, pages=PAGES):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.M | re.S)
    return [code for page in pages for code in pattern.findall(page.read_text("utf-8"))]


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("docs"))
    shutil.copytree(ROOT / "examples", project.folder / "examples")
    lines = (line for code in examples("sh", [ROOT / "README.md"]) for line in code.splitlines())
    commands = [shlex.split(line)[1:] for line in lines if line.startswith("ontokeel ")]
    project.runs = [project.run(*command) for command in commands]
    return project


def test_the_commands_succeed(reader):
    assert [(run.code, len(run.out.splitlines()) > 2) for run in reader.runs] == [(0, True)] * 4


@pytest.mark.parametrize("query", examples("sparql"))
def test_a_query_has_answers(reader, query):
    assert list(reader.graph.query(query))


@pytest.mark.parametrize("code", examples("python"))
def test_python_runs(reader, code, monkeypatch, capsys):
    monkeypatch.chdir(reader.folder)
    exec(code, {})
    assert capsys.readouterr().out


def test_the_small_ontology_extracts(project):
    [ontology] = examples("turtle")
    project.extract("a.txt", "The tank is fed by a pump.", project.write("plant.ttl", ontology))
    assert project.facts() == {"pump feeds tank"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
