"""SpERT's JSON: tokens, and spans that count them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from extractors.formats.records import (
    Losses,
    Placed,
    Record,
    details_of,
    entity,
    json_array,
    read_json,
    relation,
    relations_of,
)
from extractors.formats.tokens import from_tokens, in_tokens

_NEEDS = (
    'a SpERT record needs "tokens", "entities" with type, start and end, '
    'and any "relations" with type, head and tail.'
)


def read(path: Path, losses: Losses) -> Iterator[Placed]:
    return read_json(path, _parse, _NEEDS)


def write(records: Sequence[Placed], losses: Losses) -> str:
    return json_array(_render(record) for _, record in in_tokens(records, losses))


def _parse(item: Record) -> Record:
    spans = [entity(span["start"], span["end"], span["type"]) for span in item["entities"]]
    relations = [relation(link["head"], link["tail"], link["type"]) for link in relations_of(item)]
    record = from_tokens(item["tokens"], spans) | {"relations": relations}
    return details_of(item, id_from="orig_id") | record


def _render(record: Record) -> Record:
    return {
        "tokens": record["tokens"],
        "entities": [
            {"type": span["label"], "start": span["start"], "end": span["end"]}
            for span in record["entities"]
        ],
        "relations": [
            {"type": link["label"], "head": link["head"], "tail": link["tail"]}
            for link in record["relations"]
        ],
    } | details_of(record, id_to="orig_id")
