"""The statements that bring a database in line with a property graph, and a script of them.

No text of the graph is a part of a statement: labels and keys are parameters too.
"""

import json
import re
from collections.abc import Iterator
from datetime import date, datetime
from functools import cache
from importlib.resources import files
from itertools import islice
from pathlib import Path
from typing import Any

from kg.neo4j.graph import PropertyGraph, Row
from kg.neo4j.values import as_text
from kg.saving import replacing

_BATCH = 2000


def statements(graph: PropertyGraph, name: str) -> Iterator[tuple[str, Row]]:
    """Each is a transaction. What lacks the export's stamp at the end has gone from the graph."""
    signed = {"name": name, "stamp": graph.stamp}
    yield _statement("constraint"), {}
    for rows in _batches(graph.nodes()):
        yield _statement("clashes"), signed | {"uris": [row["uri"] for row in rows]}
    if graph.prefixes:
        yield _statement("prefixes"), {"prefixes": graph.prefixes}
    for rows in _batches(graph.nodes()):
        yield _statement("nodes"), signed | {"rows": rows}
        yield _statement("labels"), signed | {"uris": [row["uri"] for row in rows]}
    for rows in _batches(graph.relationships()):
        for kind in sorted({row["type"] for row in rows}):
            own = [row for row in rows if row["type"] == kind]
            yield _statement("relationships").replace("TYPE", _key(kind)), signed | {"rows": own}
    yield _statement("gone-relationships"), signed
    yield _statement("gone-nodes"), signed


def write_script(graph: PropertyGraph, name: str, path: Path) -> None:
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="\n") as script:
        for statement, parameters in statements(graph, name):
            script.write(f"{_filled(statement, parameters)};\n\n")


def _batches(rows: Iterator[Row]) -> Iterator[list[Row]]:
    while batch := list(islice(rows, _BATCH)):
        yield batch


def _filled(statement: str, parameters: Row) -> str:
    def value(match: re.Match[str]) -> str:
        return _literal(parameters[match[1]], "\n  ") if match[1] else match[0]

    return re.sub(r"`[^`]*`|\$(\w+)", value, statement)


def _literal(value: Any, gap: str = " ") -> str:
    match value:
        case str():
            # JSON's escapes are Cypher's too.
            return json.dumps(value, ensure_ascii=False)
        case list():
            return f"[{f',{gap}'.join(map(_literal, value))}]"
        case dict():
            pairs = (f"{_key(key)}: {_literal(each)}" for key, each in value.items())
            return f"{{{', '.join(pairs)}}}"
        case datetime(tzinfo=zone):
            return f"{'datetime' if zone else 'localdatetime'}('{as_text(value)}')"
        case date():
            return f"date('{as_text(value)}')"
    return as_text(value).replace("e+", "e")


def _key(name: str) -> str:
    is_plain = name.isascii() and name.isidentifier()
    return name if is_plain else f"`{name.replace('`', '``')}`"


@cache
def _statement(name: str) -> str:
    text = files(__package__).joinpath(f"statements/{name}.cypher").read_text(encoding="utf-8")
    return "\n".join(line for line in text.splitlines() if not line.startswith("//"))
