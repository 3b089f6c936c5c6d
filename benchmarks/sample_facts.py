"""Draw accepted facts to read against their pages: sample_facts.py STORE CORPUS SEED

CORPUS is the folder that corpora/assemble.py wrote. Facts with a sentence of the corpus among
their evidence are not drawn, since the model has learnt those.
"""

import json
import re
import sys
from pathlib import Path
from random import Random

from ontokeel import KnowledgeGraph


def phrases(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return {tuple(words[at : at + 5]) for at in range(max(len(words) - 4, 1))}


def main(store: str, corpus: str, seed: str) -> None:
    lines = (
        line for file in Path(corpus).glob("*.jsonl") for line in file.read_bytes().splitlines()
    )
    learnt = set().union(*(phrases(json.loads(line)["text"]) for line in lines))

    def is_learnt(quote: str) -> bool:
        return 2 * len(phrases(quote) & learnt) > len(phrases(quote))

    facts = KnowledgeGraph(store).facts()
    unseen = [fact for fact in facts if not any(is_learnt(each.quote) for each in fact.evidence)]
    print(f"{len(facts)} accepted facts, {len(unseen)} of them from unseen sentences only")
    for number, fact in enumerate(Random(int(seed)).sample(unseen, 50), 1):
        print(f"{number}. {fact.subject} | {fact.predicate} | {fact.object} ({fact.confidence})")
        print(f"   {fact.evidence[0]}")


if __name__ == "__main__":
    main(*sys.argv[1:])
