"""A property graph as the files of `neo4j-admin database import`."""

import csv
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from kg.errors import OntokeelError
from kg.neo4j.graph import EXACT, PropertyGraph, Row
from kg.neo4j.values import as_text
from kg.saving import replacing

_DELIMITER = "\x1f"
"""Between the values of an array. Texts have every usual one, and it cannot be escaped."""
_FILES = {"nodes.csv": "nodes", "prefixes.csv": "nodes", "relationships.csv": "relationships"}
_ARGUMENTS = "import.args"
_SIGNED = {"_export": "string", "_stamp": "string"}
_OF_FACTS = {"fact": "string", "confidence": "double", "modality": "string"} | dict.fromkeys(
    ("scenario", "evidence", "source"), "string[]"
)


def write_csv(graph: PropertyGraph, name: str, folder: Path) -> None:
    """With the marks of a Bolt export, so that one can later keep the database up to date."""
    if folder.exists() and (
        folder.is_file() or not {each.name for each in folder.iterdir()} <= {*_FILES, _ARGUMENTS}
    ):
        raise OntokeelError(f"{folder}: it holds other things than an export. Name a new folder.")
    if odd := next((key for key in graph.kinds if set(key) & set("({")), None):
        raise OntokeelError(f"{odd}: a header of neo4j-admin has no brackets. Use --mapping.")
    signed = {"_export": name, "_stamp": graph.stamp}
    arrays = {key: f"{kind}[]" for key, kind in graph.kinds.items()}
    own = dict.fromkeys((EXACT, "_keys", "_labels"), "string[]")
    with replacing(folder) as partial:
        partial.mkdir()
        _write(
            partial / "nodes.csv",
            {"uri:ID": "uri", ":LABEL": "labels"},
            {"name": "string"} | arrays | own | _SIGNED,
            (_node(row, signed) for row in graph.nodes()),
        )
        _write(
            partial / "relationships.csv",
            {":START_ID": "start", ":END_ID": "end", ":TYPE": "type"},
            _OF_FACTS | _SIGNED,
            (row | {"properties": row["properties"] | signed} for row in graph.relationships()),
        )
        if graph.prefixes:
            prefixes = {"id": "prefixes", "labels": "_NsPrefDef", "properties": graph.prefixes}
            columns = dict.fromkeys(graph.prefixes, "string")
            _write(partial / "prefixes.csv", {":ID": "id", ":LABEL": "labels"}, columns, [prefixes])
        arguments = [
            *(f"--{kind}={file}" for file, kind in _FILES.items() if (partial / file).exists()),
            *(f"--array-delimiter=U+{ord(_DELIMITER):04X}", "--multiline-fields=true"),
        ]
        (partial / _ARGUMENTS).write_text("\n".join(arguments) + "\n", encoding="utf-8")
        for old in folder.glob("*"):
            old.unlink()


def _node(row: Row, signed: Row) -> Row:
    own = {"_keys": list(row["properties"]), "_labels": row["labels"]} | signed
    return row | {"labels": ["Resource", *row["labels"]], "properties": row["properties"] | own}


def _write(
    path: Path, fields: Mapping[str, str], kinds: Mapping[str, str], rows: Iterable[Row]
) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\r\n")
        writer.writerow([*fields, *(f"{key}:{kind}" for key, kind in kinds.items())])
        for row in rows:
            cells = [*map(row.get, fields.values()), *map(row["properties"].get, kinds)]
            writer.writerow(map(_cell, cells))


def _cell(value: Any) -> str:
    if not isinstance(value, list):
        return "" if value is None else as_text(value)
    texts = list(map(as_text, value))
    if odd := next((text for text in texts if _DELIMITER in text), None):
        raise OntokeelError(
            f"“{odd[:80]}” has the character U+{ord(_DELIMITER):04X}, which parts the values of an "
            "array in these files. Export with --to cypher or --to neo4j."
        )
    return _DELIMITER.join(texts)
