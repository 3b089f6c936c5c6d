import os
import shutil
import subprocess
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest
import urllib3

from tests.conftest import ROOT, Project
from tests.servers import free_port, listening, until


class Site:
    def __init__(self, project, port, process):
        self.project, self.port, self.process = project, port, process
        self.url = f"http://127.0.0.1:{port}"

    def request(self, method, path, query=None, **options):
        url = f"{self.url}{path}?{urlencode(query or {}, doseq=True)}"
        return urllib3.request(method, url, retries=False, redirect=False, timeout=60, **options)

    def get(self, path, **query):
        response = self.request("GET", path, query)
        assert response.status == 200, response.data
        return response.json()

    def upload(self, name, content, **fields):
        response = self.request(
            "POST", "/api/documents", fields={"files": (name, content), **fields}
        )
        assert response.status == 202, response.data
        path = f"/api/runs/{response.json()['id']}"
        return until(lambda: (run := self.get(path))["state"] not in ("waiting", "running") and run)


@contextmanager
def serving(project, *options, **environment):
    port, log = free_port(), project.folder / "serve.log"
    project.folder.mkdir(exist_ok=True)
    command = project.command("serve", "--port", port, *options)
    # NiceGUI takes another port when it finds itself under pytest.
    outside = {name: value for name, value in os.environ.items() if "PYTEST" not in name}
    with log.open("w") as errors:
        pipes = {"stdout": subprocess.PIPE, "stderr": errors}
        with listening(
            command, port, cwd=project.folder, env=outside | environment, **pipes
        ) as run:
            assert str(port).encode() in run.stdout.readline()
            yield Site(project, port, run)
    assert "Traceback" not in log.read_text(), log.read_text()


@pytest.fixture(scope="package")
def examples(tmp_path_factory):
    """All four domains. No test changes this store."""
    project = Project(tmp_path_factory.mktemp("examples"))
    shutil.copytree(ROOT / "examples", project.folder, dirs_exist_ok=True)
    for name, domain in [
        ("k200-flight-controls.pdf", "flight-control"),
        ("fault-cases.csv", "phm"),
        ("switching-rules.md", "dispatch"),
    ]:
        project.graph.extract(project.folder / name, domain)
    project.graph.reuse.index(project.folder / "reports")
    with serving(project, "--query-timeout", 2) as site:
        yield site


@pytest.fixture
def site(project):
    """A new store, which extracts by the rules."""
    with serving(project, "--domain", "flight-control", "--extractor", "rules") as running:
        yield running


@pytest.fixture(scope="package")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not path:
        pytest.skip("needs Chromium")
    api.expect.set_options(timeout=30_000)
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture
def visit(browser):
    """Opens a page. No page may fail, open an alert, or reach for another site."""
    troubles, contexts = [], []

    def opened(site, path, locale="en-US", is_ready=True):
        contexts.append(browser.new_context(base_url=site.url, locale=locale))
        page = contexts[-1].new_page()
        page.on("pageerror", troubles.append)
        page.on("dialog", lambda dialog: troubles.append(dialog.message) or dialog.dismiss())
        own = (site.url, "data:", "blob:")
        page.on("request", lambda each: each.url.startswith(own) or troubles.append(each.url))
        page.goto(path)
        if is_ready:
            page.wait_for_selector("[data-ready]")
        return page

    yield opened
    for context in contexts:
        context.close()
    assert troubles == []
