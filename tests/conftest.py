import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from extractors.opening import open_extractor
from kg.schema import Schema
from ontokeel import KnowledgeGraph
from tests.servers import oxigraph

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
PREFIXES = """
@prefix : <http://example.org/> .
@prefix fc: <https://w3id.org/ontokeel/flight-control#> .
@prefix ok: <https://w3id.org/ontokeel/core#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


def pytest_sessionfinish(session):
    """CI has all that the tests need, so there a skip is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("ONTOKEEL_NO_SKIPS") and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("ONTOKEEL_DATA", "no such folder"))
    if not folder.is_dir():
        pytest.skip("needs the data folder: set ONTOKEEL_DATA")
    return folder.resolve()


@pytest.fixture(scope="session")
def java():
    pytest.importorskip("owlready2")
    if not shutil.which("java"):
        pytest.skip("needs Java")


@pytest.fixture(scope="session")
def schema():
    return Schema.load("flight-control")


@pytest.fixture(scope="session")
def hybrid(schema):
    return open_extractor(schema)


class Project:
    """A folder with a store. It extracts by the rules, whose result a test can foresee."""

    def __init__(self, folder, server=None):
        self.folder, self.store = folder, server or folder / "ontokeel-store"
        self.graph = KnowledgeGraph(self.store, root=folder)
        if server:
            self.write("ontokeel.toml", f'store = "{server}"')

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes((PREFIXES + text if name.endswith(".ttl") else text).encode())
        return path

    def extract(self, name, text, domain="flight-control", **options):
        return self.graph.extract(
            self.write(name, text), domain, **{"extractor": "rules"} | options
        )

    def load(self, name, turtle, domain="flight-control", **options):
        return self.graph.load(self.write(name, turtle), domain, **options)

    def facts(self, status="accepted"):
        return {str(f) for f in self.graph.facts(status) if f.predicate not in ("type", "label")}

    def holds(self, pattern):
        return self.graph.query(f"PREFIX : <http://example.org/> ASK {{ {pattern} }}").boolean

    def triples(self):
        return sorted(map(str, self.graph.query("SELECT ?s ?p ?o { ?s ?p ?o }")))

    def command(self, *arguments):
        return [sys.executable, "-m", "ontokeel", *map(str, arguments)]

    def run(self, *arguments, **environment):
        done = subprocess.run(
            self.command(*arguments),
            cwd=self.folder,
            env=os.environ | environment,
            capture_output=True,
            encoding="utf-8",
        )
        assert "Traceback" not in done.stderr, done.stderr
        return Done(done.returncode, done.stdout, done.stderr)


@dataclass
class Done:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


on_both_stores = pytest.mark.parametrize("project", ["folder", "server"], indirect=True)


@pytest.fixture
def project(request, tmp_path, monkeypatch):
    if getattr(request, "param", "folder") == "folder":
        yield Project(tmp_path)
        return
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / ".data"))
    with oxigraph() as url:
        yield Project(tmp_path, url)
