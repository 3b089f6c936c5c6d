"""Workers against one, the single writer's ceiling, and exports: many_workers.py DATA WORK"""

import os
import shutil
import sys
import time
from pathlib import Path

from running import EXTRACT, ONTOKEEL, cost_of, pdf_of
from synthetic import store_of

from ontokeel import KnowledgeGraph

_PAGES = 10


def workers(data: Path, documents: int) -> None:
    shutil.rmtree("manuals", ignore_errors=True)
    Path("manuals").mkdir()
    for n in range(documents):
        pdf_of(Path(f"manuals/{n}.pdf"), sorted(data.glob("pdf/*/*.pdf")), _PAGES, n * _PAGES)
    seconds = {}
    for count in (1, 2):
        shutil.rmtree("spread", ignore_errors=True)
        command = (*EXTRACT, "manuals", "--store", "spread", "--workers", count)
        seconds[count] = cost_of(*command, cores=count).seconds
    print(f"One worker on one core {seconds[1]:.1f} s, two on two {seconds[2]:.1f} s:", end=" ")
    print(f"{seconds[1] / seconds[2]:.2f}×")

    shutil.rmtree("spread")
    times: dict[str, float] = {}
    spent = time.process_time()

    def note(what: str, share: float) -> None:
        times[what] = time.perf_counter()

    KnowledgeGraph("spread").extract("manuals", "flight-control", workers=2, progress=note)
    gating, spent = time.perf_counter() - times["validating"], time.process_time() - spent
    ceiling, one = documents / spent, documents / (seconds[1] - gating)
    print(f"The writer spent {spent:.2f} s, {gating:.2f} s of it at the gate.")
    print(f"Documents/s: writer {ceiling:.0f}, worker {one:.2f}. So {ceiling / one:.0f} workers")


def exports() -> None:
    store = store_of(1_000_000, Path("1m")).place
    for form, out in [("cypher", "g.cypher"), ("neo4j-csv", "csv"), ("turtle", "g.ttl")]:
        cost = cost_of(*ONTOKEEL, "export", out, "--to", form, "--store", store)
        print(f"export --to {form:10} {cost}")


if __name__ == "__main__":
    folder, work = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
    work.mkdir(parents=True, exist_ok=True)
    os.chdir(work)
    for size in (36, 144):
        print(f"{size} documents of {_PAGES} pages")
        workers(folder, size)
    exports()
