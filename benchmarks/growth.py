"""Each command, API call and page on a store of 100,000 triples, and of 1M: growth.py WORK

A call is timed twice, since the first after a change builds what later ones use. The pages
need Chromium.
"""

import os
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import sync_playwright
from running import EXAMPLE, EXTRACT, ONTOKEEL, ROOT, cost_of, pdf_of
from serving import Client, serving
from synthetic import store_of, word

from ontokeel import KnowledgeGraph
from ontokeel.web.pages import PAGES

VALVE = f"{word(7)} valve"
CALLS = {
    "/api/search": {"q": VALVE},
    "/api/neighbours": {
        "iri": "https://w3id.org/ontokeel/id/flight-control/-/greenhydraulicsystem"
    },
    "/api/ask": {"question": f"What drives the {VALVE}?"},
    "/api/diagnose": {"alarm": f"{VALVE} FAULT"},
    "/api/scenario": {"name": f"Section {word(0)}"},
    **{f"/api/{name}": {} for name in ("overview", "documents", "facts")},
    **{f"/api/review/{name}": {} for name in ("queue", "merges", "log")},
}


def commands(store: Path) -> Iterator[tuple[str, float]]:
    Path("proposals.ttl").unlink(missing_ok=True)
    ontology = (ROOT / "ontology/flight-control.ttl").read_text("utf-8")
    Path("edited.ttl").write_text(ontology.replace("fc:acronym", "fc:shortName"), "utf-8")
    [first] = KnowledgeGraph(store).review.queue(1).items
    for name, *arguments in [
        ("extract, one page", *EXTRACT[3:], pdf_of(Path("page.pdf"), [EXAMPLE], 1, skip=1)),
        ("remove, that page", "remove", "page.pdf"),
        ("load", "load", ROOT / "ontology/flight-control/instances.ttl", *EXTRACT[4:]),
        ("review reject", "review", "reject", first.fact.id),
        ("review merge", "review", "merge", VALVE, f"{word(8)} valve"),
        ("review undo", "review", "undo"),
        ("review queue", "review", "queue"),
        ("review export", "review", "export", "lessons.jsonl"),
        ("query", "query", "acronyms"),
        ("ask", "ask", f"What drives the {VALVE}?"),
        ("diagnose", "diagnose", f"{VALVE} FAULT"),
        ("scenario", "scenario", f"Section {word(0)}"),
        ("facts", "facts", "--format", "json"),
        ("validate", "validate"),
        ("export", "export", "graph.nq", "--to", "nquads"),
        ("ontology diff", "ontology", "diff", "flight-control", "edited.ttl"),
        ("ontology learn", "ontology", "learn", "page.pdf", "--domain", "flight-control"),
        ("backup", "backup", "backup.nq"),
    ]:
        yield name, cost_of(*ONTOKEEL, *arguments, "--store", store).seconds
    shutil.rmtree("restored", ignore_errors=True)
    yield "restore", cost_of(*ONTOKEEL, "restore", "backup.nq", "--store", "restored").seconds


def calls(store: Path) -> Iterator[tuple[str, float]]:
    with serving(store) as port:
        time.sleep(3)
        for path, query in CALLS.items():
            for name in (f"{path}, first", f"{path}, again"):
                started = time.perf_counter()
                status, body = Client(port).get(path, **query)
                assert status == 200, body
                yield name, time.perf_counter() - started
        yield from pages(port)


def pages(port: int) -> Iterator[tuple[str, float]]:
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for page in (PAGES[-1], *PAGES):
            started = time.perf_counter()
            tab.goto(f"http://127.0.0.1:{port}{page.path}")
            tab.wait_for_selector("[data-ready]")
            yield f"the page {page.path}", time.perf_counter() - started


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    os.chdir(sys.argv[1])
    columns = []
    for triples, folder in [(100_000, "100k"), (1_000_000, "1m")]:
        shutil.rmtree("grown", ignore_errors=True)
        copy = shutil.copytree(str(store_of(triples, Path(folder)).place), Path("grown"))
        columns.append(dict([*commands(copy), *calls(copy)]))
    for what, small in columns[0].items():
        print(
            f"{what:28} {small:7.3f} s {columns[1][what]:7.3f} s {columns[1][what] / small:5.1f}×"
        )
