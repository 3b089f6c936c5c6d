"""Score `ask` on the examples: python benchmarks/score_questions.py QUESTIONS [WORK]

A reply is right if it has each expected piece and none of the wrong ones, or gives no answer where
there is none. It is confidently wrong if it answers with a wrong piece, with no expected one, or
where there is no answer. Otherwise it is a miss: a refusal, or a part of the answer.
"""

import json
import sys
from collections import Counter
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from ontokeel import KnowledgeGraph

EXAMPLES = Path(__file__).parent.parent / "examples"
DOCUMENTS = {
    "flight-control": ["k200-flight-controls.pdf"],
    "phm": ["fault-cases.csv", "fault-cases-zh.csv", "hydraulic-system.md"],
    "dispatch": ["dispatch-rules-zh.md", "switching-rules.md"],
}


@cache
def graph_of(domain: str, work: Path) -> KnowledgeGraph:
    graph = KnowledgeGraph(work / domain, root=EXAMPLES)
    if not (work / domain).exists():
        graph.extract([EXAMPLES / name for name in DOCUMENTS[domain]], domain)
    return graph


def verdict(said: str, has: list[str], lacks: list[str]) -> str:
    if not said:
        return "miss" if has else "right"
    found = [piece.lower() in said for piece in has]
    if not any(found) or any(piece.lower() in said for piece in lacks):
        return "wrong"
    return "right" if all(found) else "miss"


def main(questions: str, work: Path) -> None:
    verdicts: Counter[str] = Counter()
    for case in map(json.loads, Path(questions).read_text(encoding="utf-8").splitlines()):
        reply = graph_of(case["domain"], work).ask(case["question"])
        said = " | ".join(answer.text for answer in reply.answers).lower()
        verdicts[result := verdict(said, case["has"], case["lacks"])] += 1
        if result != "right":
            print(result, case["question"], case["has"], "→", said[:200] or reply.outcome)
    print(
        *(f"{name} {verdicts[name]} of {verdicts.total()}" for name in ("right", "miss", "wrong")),
        sep=", ",
    )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(sys.argv[2] if sys.argv[2:] else scratch))
