"""The answer to a SPARQL query."""

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pyoxigraph as ox

from kg.errors import OntokeelError
from kg.sparql import Results

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?([eE][+-]?\d+)?")


@dataclass(frozen=True)
class Answer:
    """Iterating gives each row as a dict of strings. A graph comes as a row for each triple."""

    content: dict[str, Any]
    """In the SPARQL 1.1 JSON results format."""

    @staticmethod
    def of(results: Results, buffer: io.BytesIO | None = None) -> "Answer":
        buffer = buffer or io.BytesIO()
        try:
            rows = _as_rows(results) if isinstance(results, ox.QueryTriples) else results
            rows.serialize(buffer, ox.QueryResultsFormat.JSON)
            return Answer(json.loads(buffer.getvalue()))
        except (OSError, RuntimeError) as error:
            raise OntokeelError(f"The query failed: {error}") from error

    @property
    def boolean(self) -> bool | None:
        """The answer to an ASK query."""
        return self.content.get("boolean")

    @property
    def variables(self) -> list[str]:
        return list(self.content["head"].get("vars", ()))

    def __iter__(self) -> Iterator[dict[str, str | None]]:
        for row in self.content.get("results", {}).get("bindings", ()):
            yield {
                name: str(row[name]["value"]) if name in row else None for name in self.variables
            }

    def __len__(self) -> int:
        return len(self.content.get("results", {}).get("bindings", ()))

    def __bool__(self) -> bool:
        return bool(self.boolean or len(self))

    def to_json(self) -> str:
        return json.dumps(self.content, ensure_ascii=False)

    def to_csv(self) -> str:
        """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
        if self.boolean is not None:
            return f"{str(self.boolean).lower()}\r\n"
        text = io.StringIO()
        rows = ([_inert(cell or "") for cell in row.values()] for row in self)
        csv.writer(text).writerows([self.variables, *rows])
        return text.getvalue()


def _as_rows(triples: ox.QueryTriples) -> Any:
    graph = ox.Store()
    graph.extend(ox.Quad(*triple) for triple in triples)
    return graph.query("SELECT ?subject ?predicate ?object { ?subject ?predicate ?object }")


def _inert(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
