"""Each peer beside us, on the same cores: side_by_side.py DATA WORK [PART…]

The parts are pdf, model, validate, gate and start. WORK keeps the large inputs for the next time.
It needs the extras `pdfminer`, `train` and `papers`.
"""

import json
import os
import shutil
import sys
import time
from collections import Counter
from pathlib import Path
from random import Random
from statistics import median

import pypdfium2
from running import EXAMPLE, EXTRACT, ONTOKEEL, ROOT, cost_of, middle
from synthetic import instance_data, manual, store_of

from extractors.reading.files import read_document
from kg.rulebook import Rulebook, domain_of
from kg.schema import Schema
from ontokeel import KnowledgeGraph

PEERS = Path(__file__).resolve().parent / "peers"


def pdf(data: Path) -> None:
    files = sorted(data.glob("pdf/*/*.pdf"))
    pages = sum(len(pypdfium2.PdfDocument(each)) for each in files)
    for cores in (len(os.sched_getaffinity(0)), 1):
        shutil.rmtree("pdf-store", ignore_errors=True)
        ours = cost_of(*EXTRACT, *files, "--store", "pdf-store", cores=cores)
        peer = cost_of(sys.executable, PEERS / "pdf_pipeline.py", _shapes(), *files, cores=cores)
        rates = f"{pages / ours.seconds:.1f} against {pages / peer.seconds:.1f} pages/s"
        print(f"{pages} PDF pages, {cores} core(s): {rates}, {peer.seconds / ours.seconds:.2f}×")


def model(data: Path) -> None:
    documents = map(read_document, sorted(data.glob("pdf/*/*.pdf")))
    texts = [each.text for document in documents for each in document.sentences]
    file = Path("sentences.txt")
    file.write_text("\n".join(Random(0).sample([t for t in texts if len(t) < 1000], 1000)))
    ours, peer = (
        float(cost_of(sys.executable, PEERS / "bert_base.py", who, file).printed)
        for who in ("ours", "peer")
    )
    print(f"Entities and relations: {ours:.0f} against {peer:.1f} sentences/s, {ours / peer:.1f}×")


def validate(data: Path) -> None:
    """The file has its entailed triples, so the peer need infer nothing."""
    file = Path("instances.nt")
    if not file.exists():
        file.write_text("".join(instance_data(1_000_000)))
    ours = cost_of(*ONTOKEEL, "validate", file, "--domain", "flight-control", "--format", "json")
    peer = cost_of(sys.executable, PEERS / "pyshacl_alone.py", _shapes(), file)
    results = Counter(f"{r['focus']} {r['shape']}" for r in json.loads(ours.printed)["results"])
    same = "the same" if results == Counter(peer.printed.splitlines()) else "OTHER"
    print(
        f"validate, 1M triples: {ours} against {peer}, {peer.seconds / ours.seconds:.1f}×,", end=" "
    )
    print(f"{same} {results.total():,} results")


def gate(data: Path) -> None:
    """A real manual, and a made-up one that names the large store's hub and other entities."""
    Path("more.md").write_text(manual(1000, facts=200))
    large = store_of(5_000_000, Path("5m"))
    shutil.rmtree("empty", ignore_errors=True)
    for file, extractor in [(EXAMPLE, "hybrid"), (Path("more.md"), "rules")]:
        empty, full = (
            median([_gating(graph, file, extractor) for _ in range(6)][1:])
            for graph in (KnowledgeGraph("empty"), large)
        )
        print(
            f"The gate, {file.name}: {full:.2f} s at 5M against {empty:.2f} s, {full / empty:.2f}×"
        )


def start(data: Path) -> None:
    store, instances = store_of(1_000_000, Path("1m")).place, ROOT / "ontology/phm/instances.ttl"
    for name, *command in [
        ("--help", "--help"),
        ("query", "query", ROOT / "examples/elac-controls.rq", "--store", store),
        ("a small validate", "validate", instances, "--domain", "phm"),
    ]:
        print(f"{name}: {middle([cost_of(*ONTOKEEL, *command) for _ in range(7)])}")


def _gating(graph: KnowledgeGraph, file: Path, extractor: str) -> float:
    """From the end of extraction to the end of the commit."""
    times: dict[str, float] = {}
    graph.extract(
        {file.name: file},
        "flight-control",
        extractor=extractor,
        progress=lambda what, share: times.update({what: time.perf_counter()}),
    )
    seconds = time.perf_counter() - times["validating"]
    graph.remove(file.name)
    return seconds


def _shapes() -> Path:
    rulebook = Rulebook([domain_of(Schema.load("flight-control").ontology, ())])
    rulebook.shapes_graph.serialize("shapes.ttl")
    return Path("shapes.ttl")


if __name__ == "__main__":
    folder, work = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
    work.mkdir(parents=True, exist_ok=True)
    os.chdir(work)
    parts = {each.__name__: each for each in (pdf, model, validate, gate, start)}
    for part in sys.argv[3:] or parts:
        parts[part](folder)
