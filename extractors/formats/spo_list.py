"""The `spo_list` of Chinese extraction contests: triples whose ends carry their offsets."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from extractors.formats.records import (
    Losses,
    Placed,
    Record,
    check_span,
    details_of,
    entities_of,
    entity,
    json_lines,
    labelled,
    read_json,
    relation,
    relations_of,
    words_of,
)

_UNTYPED = "Entity"
_NEEDS = (
    'it needs a "text" and an "spo_list" whose triples each have a "relation", '
    'and an "h" and a "t" with "pos": [start, end].'
)


def read(path: Path, losses: Losses) -> Iterator[Placed]:
    return read_json(path, _parse, _NEEDS)


def write(records: Sequence[Placed], losses: Losses) -> str:
    for place, record in records:
        related = {link[end] for link in relations_of(record) for end in ("head", "tail")}
        losses.add(place, "entities in no relation", len(entities_of(record)) - len(related))
    return json_lines(_render(record) for _, record in records)


def _parse(item: Record) -> Record:
    indexes: dict[tuple[int, int, str], int] = {}

    def index(argument: Record) -> int:
        start, end = argument["pos"]
        span = start, end, argument.get("type") or _UNTYPED
        check_span(item["text"], entity(*span), argument.get("name"))
        return indexes.setdefault(span, len(indexes))

    relations = [relation(index(s["h"]), index(s["t"]), s["relation"]) for s in item["spo_list"]]
    record = labelled(item["text"], (entity(*span) for span in indexes), relations)
    return details_of(item) | details_of(item, id_from="ID") | record


def _render(record: Record) -> Record:
    ends = [
        {"name": words_of(record["text"], span), "pos": [span["start"], span["end"]]}
        | ({} if span["label"] == _UNTYPED else {"type": span["label"]})
        for span in entities_of(record)
    ]
    triples = [
        {"h": ends[link["head"]], "t": ends[link["tail"]], "relation": link["label"]}
        for link in relations_of(record)
    ]
    return details_of(record, id_to="ID") | {"text": record["text"], "spo_list": triples}
