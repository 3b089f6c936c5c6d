"""The workbench on 1M triples, under 20 clients that never pause: many_clients.py DATA WORK

First alone, and then while PDFs are uploaded, extracted and committed, and a runaway query is
started and stopped over and over. The clients share the machine's cores with the server.
"""

import shutil
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from statistics import quantiles
from threading import Event

import urllib3
from running import pdf_of
from serving import Client, serving
from synthetic import store_of, word

RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f }"


def measure(port: int, meanwhile: Callable[[], str]) -> None:
    times: dict[str, list[float]] = defaultdict(list)
    errors, over = [], Event()
    iris = [
        n["iri"]
        for q in ("green", "actuator", "computer")
        for n in Client(port).json("/api/search", q=q, limit=500)
    ]

    def client(seed: int) -> None:
        random, own = Random(seed), Client(port)
        while not over.is_set():
            iri = iris[0] if random.random() < 0.2 else random.choice(iris)
            for name, path, query in [
                (
                    "search",
                    "/api/search",
                    {"q": word(random.randrange(5000))[: random.randint(3, 7)]},
                ),
                ("neighbours", "/api/neighbours", {"iri": iri}),
                ("point query", "/sparql", {"query": f"SELECT * {{ <{iri}> ?p ?o }} LIMIT 50"}),
            ]:
                started = time.perf_counter()
                status, body = own.get(path, **query)
                times[name].append(1000 * (time.perf_counter() - started))
                errors.extend([body] * (status != 200))

    with ThreadPoolExecutor(20) as clients:
        running = [clients.submit(client, seed) for seed in range(20)]
        try:
            print(meanwhile())
        finally:
            over.set()
    for each in running:
        each.result()
    for name, own in times.items():
        cuts = quantiles(own, n=20)
        print(
            f"  {name:12} {len(own):6,} requests, median {cuts[9]:4.0f} ms, p95 {cuts[18]:4.0f} ms"
        )
    print(f"  errors: {len(errors)}", *errors[:1])


def idle() -> str:
    time.sleep(10)
    return "Alone"


def busy(port: int, pdf: Path) -> str:
    fields = {"files": (pdf.name, pdf.read_bytes()), "domain": "flight-control"}
    run = urllib3.request("POST", f"http://127.0.0.1:{port}/api/documents", fields=fields).json()
    client, stopped, started = Client(port), 0, time.perf_counter()
    while run["state"] in ("waiting", "running"):
        stopped += client.get("/sparql", query=RUNAWAY)[0] == 503
        run = client.json(f"/api/runs/{run['id']}")
    seconds = time.perf_counter() - started
    return f"With a run ({run['state']} in {seconds:.0f} s) and {stopped} stopped runaway queries"


if __name__ == "__main__":
    data, work = map(Path, sys.argv[1:])
    shutil.rmtree(work / "served", ignore_errors=True)
    store = shutil.copytree(str(store_of(1_000_000, work / "1m").place), work / "served")
    upload = pdf_of(work / "upload.pdf", sorted(data.glob("pdf/*/*.pdf")), 40)
    with serving(store, "--query-timeout", "3") as server_port:
        measure(server_port, idle)
        measure(server_port, lambda: busy(server_port, upload))
