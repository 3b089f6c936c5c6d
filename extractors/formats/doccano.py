"""doccano's JSON lines. Its offsets are the browser's, and count UTF-16 units."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from extractors.formats.offsets import code_point_offsets
from extractors.formats.records import (
    Losses,
    Placed,
    Record,
    RecordError,
    details_of,
    entities_of,
    entity,
    index_of,
    json_items,
    json_lines,
    labelled,
    read_json,
    relation,
    relations_of,
)

_NEEDS = (
    'a doccano record needs a "text", and "entities" with start_offset, end_offset and label '
    'or a "label" list of [start, end, label]. Any "relations" need from_id, to_id and type.'
)


def read(path: Path, losses: Losses) -> Iterator[Placed]:
    yield from read_json(path, _parse, _NEEDS)
    for place, item in json_items(path):
        losses.add(place, "texts with doccano comments", bool(item.get("Comments")))
        losses.add(place, "texts with doccano categories", bool(item.get("cats")))


def write(records: Sequence[Placed], losses: Losses) -> str:
    return json_lines(_render(record) for _, record in records)


def _parse(item: Record) -> Record:
    if "entities" in item:
        spans = [(s["start_offset"], s["end_offset"], s["label"]) for s in item["entities"]]
    else:
        spans = item["labels" if "labels" in item else "label"]
    ours = code_point_offsets(item["text"], utf16=True)
    indexes = {span.get("id"): index for index, span in enumerate(entities_of(item))}
    relations = [
        relation(index_of(indexes, link["from_id"]), index_of(indexes, link["to_id"]), link["type"])
        for link in relations_of(item)
    ]
    entities = [_in_code_points(ours, start, end, label) for start, end, label in spans]
    return details_of(item) | labelled(item["text"], entities, relations)


def _in_code_points(ours: dict[int, int], start: int, end: int, label: str) -> Record:
    if start not in ours or end not in ours:
        raise RecordError(
            f"the offsets {start!r} and {end!r} must be whole numbers that lie "
            "within the text, between its characters."
        )
    return entity(ours[start], ours[end], label)


def _render(record: Record) -> Record:
    theirs = list(code_point_offsets(record["text"], utf16=True))
    return details_of(record) | {
        "text": record["text"],
        "entities": [
            {
                "id": index,
                "label": span["label"],
                "start_offset": theirs[span["start"]],
                "end_offset": theirs[span["end"]],
            }
            for index, span in enumerate(entities_of(record))
        ],
        "relations": [
            {"id": index, "from_id": link["head"], "to_id": link["tail"], "type": link["label"]}
            for index, link in enumerate(relations_of(record))
        ],
    }
