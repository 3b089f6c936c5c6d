"""Time `ask` on a graph of all the fault narratives: python benchmarks/time_answers.py DATA WORK

The graph is made in the folder WORK unless it is there. The questions are those about faults in
benchmarks/questions, and some about the commonest faults, which have the most cases.
"""

import json
import resource
import sys
import time
from pathlib import Path
from statistics import median

from ontokeel import KnowledgeGraph

COMMON = [
    *("How do I fix smoke in the cabin?", "Why did the engine fail?", "What causes a crack?"),
    *("What faults has the engine had?", "What is the engine made of?", "发动机有哪些故障？"),
    *("What was the impact of the loss of cabin pressure?", "How is an inoperative light fixed?"),
]


def milliseconds(graph: KnowledgeGraph, question: str) -> int:
    started = time.perf_counter()
    graph.ask(question)
    return round(1000 * (time.perf_counter() - started))


def main(data: Path, work: Path) -> None:
    graph = KnowledgeGraph(work / "store", root=data)
    if not (work / "store").exists():
        started = time.perf_counter()
        report = graph.extract(
            data / "sdr-narratives", "phm", text_column="Text", report=work / "report"
        )
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        print(report.counts, f"{time.perf_counter() - started:.0f} s, {peak} MB", flush=True)

    files = sorted(Path(__file__).with_name("questions").glob("*.jsonl"))
    cases = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    questions = [*COMMON, *(case["question"] for case in cases if case["domain"] == "phm")]

    firsts = ["Any gripes against the windshield?", "液压泵出过啥岔子？"]
    print("The first question in each language:", *(milliseconds(graph, q) for q in firsts), "ms")
    times = sorted((milliseconds(graph, question), question) for question in questions)
    print(f"{len(times)} more: median {median(each for each, _ in times)} ms; slowest", times[-5:])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
