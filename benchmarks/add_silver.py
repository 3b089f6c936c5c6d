"""Add MaintIE's silver texts to its training split: add_silver.py DATA WORK

The silver triples have no classes and no offsets. Their ends are looked up in the text and classed
by the model maintie-5:accurate:0, which also adds the mentions that are in no triple. The result is
the data set maintie-5-silver for published_scores.py, with each gold text twice.
"""

import json
import re
import shutil
import sys
from pathlib import Path

import ontokeel
from extractors.labelled import Labelled, Link, Mention
from kg.schema import Schema


def projected(guess: Labelled, triples: list[list[str]], schema: Schema) -> Labelled | None:
    """None where an end is not just once in the text, or ends no mention of the model."""
    ends: dict[str, Mention] = {}
    for words in {end for head, _, tail in triples for end in (head, tail)}:
        places = [m.span() for m in re.finditer(rf"(?<!\S){re.escape(words)}(?!\S)", guess.text)]
        alike = [m for m in guess.entities if len(places) == 1 and m.end == places[0][1]]
        if not alike:
            return None
        ends[words] = Mention(
            *places[0], min(alike, key=lambda m: abs(m.start - places[0][0])).label
        )
    others = [
        m
        for m in guess.entities
        if all(m.end <= e.start or e.end <= m.start for e in ends.values())
    ]
    mentions = sorted([*ends.values(), *others])
    if not all(schema.relations[r].allows(ends[h].label, ends[t].label) for h, r, t in triples):
        return None
    links = {
        Link(mentions.index(ends[h]), mentions.index(ends[t]), r) for h, r, t in triples if h != t
    }
    return Labelled(guess.text, tuple(mentions), tuple(sorted(links)))


def main(data: Path, work: Path) -> None:
    gold, out = work / "maintie-5", work / "maintie-5-silver"
    out.mkdir(exist_ok=True)
    for name in ("dev.jsonl", "test.jsonl", "ontology.ttl"):
        shutil.copyfile(gold / name, out / name)
    silver = list(map(json.loads, (data / "maintie/silver-triples.jsonl").read_text().splitlines()))
    schema = Schema.load(gold / "ontology.ttl")
    guesses = ontokeel.predict(
        (r["text"] for r in silver), gold / "ontology.ttl", model=gold / "accurate-0"
    )
    texts = [projected(g, r["triples"], schema) for g, r in zip(guesses, silver, strict=True)]
    lines = [json.dumps(text.to_json()) + "\n" for text in texts if text]
    (out / "train.jsonl").write_text(2 * (gold / "train.jsonl").read_text() + "".join(lines))
    print(f"{len(lines)} of {len(silver)} silver texts")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
