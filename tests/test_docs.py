"""The examples in the docs run as they stand."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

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
    commands = [shlex.split(line)[1:] for line in lines if re.match("ontokeel (?!serve)", line)]
    project.runs = [project.run(*command) for command in commands]
    return project


def test_the_commands_succeed(reader):
    assert [(run.code, len(run.out.splitlines()) > 2) for run in reader.runs] == [(0, True)] * 6


@pytest.mark.parametrize("query", examples("sparql"))
def test_a_query_has_answers(reader, query):
    assert list(reader.graph.query(query))


@pytest.mark.parametrize("code", examples("python"))
def test_python_runs(reader, code, monkeypatch, capsys):
    monkeypatch.chdir(reader.folder)
    exec(code, {})
    assert capsys.readouterr().out


def shell(project, script):
    programs = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["sh", "-e"],
        input=script,
        cwd=project.folder,
        env=os.environ | {"PATH": programs},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr + done.stdout
    return done.stdout


def test_the_guide_leads_from_an_empty_folder_to_a_queried_graph(java, project):
    page = (ROOT / "docs/new-domain.md").read_text("utf-8")
    said = ""
    for name, language, code in re.findall(
        r"(?:`(\S+)`:\n\n)?^```(\w+)\n(.*?)^```", page, re.M | re.S
    ):
        if language == "sh":
            said += shell(project, code)
        else:
            (project.folder / name).write_text(code, encoding="utf-8")
    assert "transfer pump feeds day tank" in said and "hand pump drains overflow tank" in said
    assert "booster feeds settling tank" in project.facts()


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ("faults.md", "Replaced the lamp holder."),
        ("dispatch.md", "不得 强送"),
        ("analysts.md", "ELAC 2"),
        ("ci.md", "junit.xml"),
        ("review.md", "undone: merge"),
        ("stores.md", "Restored 1"),
    ],
)
def test_a_pages_commands_run(java, project, page, words):
    shutil.copytree(ROOT / "examples", project.folder / "examples")
    script = "".join(examples("sh", [ROOT / "docs" / page]))
    assert words in shell(project, script)


def test_the_papers_modules_exist():
    for row in (ROOT / "docs/papers.md").read_text("utf-8").splitlines()[4:]:
        package = ""
        for name in re.findall("`(.*?)`", row.split("|")[3]):
            whole = package + name if name[0] == "." else name
            package = whole.rpartition(".")[0]
            assert find_spec(whole), whole


def test_the_scripts_behind_the_figures_can_be_imported():
    named = re.findall(r"benchmarks/(\w+)\.py", (ROOT / "docs/figures.md").read_text("utf-8"))
    command = [sys.executable, "-c", f"import {', '.join(named)}"]
    assert subprocess.run(command, cwd=ROOT / "benchmarks").returncode == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
