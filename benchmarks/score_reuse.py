"""Score and time `reuse`: python benchmarks/score_reuse.py DATA

All NTSB reports are indexed. `evaluate` then learns from those before 2012, and scores on the rest.
"""

import json
import os
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from running import ONTOKEEL, cost_of, middle

from ontokeel import KnowledgeGraph


def measure(what: str, *arguments: object, times: int = 1) -> None:
    print(what, middle([cost_of(*ONTOKEEL, "reuse", *arguments) for _ in range(times)]), flush=True)


def main(data: Path) -> None:
    every = data / "reports/ntsb-2008-2012.jsonl"
    lines = every.read_text(encoding="utf-8").splitlines()
    late = [line for line in lines if json.loads(line)["date"] >= "2012"]
    Path("2012.jsonl").write_text("\n".join(late), encoding="utf-8")
    problems = [json.loads(line)["problem"] for line in late[:200]]

    measure(f"index, {len(lines):,} NTSB reports", "index", every)
    measure("suggest, on those", "suggest", problems[0], times=3)
    reuse, times = KnowledgeGraph().reuse, []
    for problem in problems:
        started = time.perf_counter()
        reuse.suggest(f"Today {problem}")
        times.append(1000 * (time.perf_counter() - started))
    print(f"suggest, in a process: median {median(times):.0f} ms, most {max(times[1:]):.0f} ms")
    print("NTSB 2012", reuse.evaluate("2012.jsonl").to_json(), flush=True)
    measure("index, one more", "index", data / "pdf/ntsb/ANC23LA011.pdf")

    for name in ("tsb-rail", "taic-air"):
        measure(f"index, {name}", "index", data / "reports" / name, "--store", name)
        print(name, KnowledgeGraph(name).reuse.evaluate().to_json(), flush=True)


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main(folder)
