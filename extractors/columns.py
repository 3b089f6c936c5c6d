"""A record's other cells, as facts about its case."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from rdflib import OWL, RDF, URIRef

from extractors.dates import ORDERS, read_dates
from extractors.naming import Naming
from extractors.reading.document import Row
from extractors.reading.tables import heading_key
from kg.errors import OntokeelError, did_you_mean
from kg.facts import End, Value
from kg.ontology import OK
from kg.schema import Schema
from kg.steering import Steering
from kg.vocabulary import PREFIXES, XSD, local_name

Cell = tuple[str, End, str]
"""Its property, its value and its text."""
Cells = Mapping[int, list[Cell]]

_NOTHING = frozenset({"", "na", "none", "null", "nil", "unknown", "unk", "无", "未知", "不详"})


@dataclass(frozen=True)
class ColumnChoice:
    """What a user says of the columns of tables."""

    headings: Mapping[str, str] = field(default_factory=dict)
    """By the local name of a property of cases."""
    date_order: str | None = None


class Columns:
    def __init__(self, schema: Schema, naming: Naming, choice: ColumnChoice) -> None:
        self._schema, self._naming, self._choice = schema, naming, choice
        self._steering = Steering(schema)
        self._properties = {local_name(iri): iri for iri in self._steering.case_properties}
        for name in choice.headings.keys() - self._properties.keys():
            raise OntokeelError(
                f"--column {name}: a case has no such property. It has: "
                f"{', '.join(self._properties) or 'none'}.{did_you_mean(name, self._properties)}"
            )
        if choice.date_order not in (None, *ORDERS):
            raise OntokeelError(f"--date-order is {choice.date_order}. Choose {', '.join(ORDERS)}.")

    def values(self, rows: Mapping[int, Row]) -> Cells:
        """By page."""
        headings = list(dict.fromkeys(each for row in rows.values() for each in row.cells))
        meant = dict(self._meanings(headings))
        found: Cells = {page: [] for page in rows}
        for heading in headings:
            cells = {page: row.cells[heading] for page, row in rows.items() if heading in row.cells}
            iri = meant.get(heading) or PREFIXES["column"] + re.sub(r"\W+", "_", heading).strip("_")
            if heading in meant:
                cells = {p: cell for p, cell in cells.items() if heading_key(cell) not in _NOTHING}
            for page, value in self._read(iri, heading, cells).items():
                found[page].append((iri, value, cells[page]))
        return found

    def _meanings(self, headings: list[str]) -> Iterator[tuple[str, str]]:
        """Sheets may spell one heading in different ways."""
        by_key: dict[str, list[str]] = {}
        for heading in headings:
            by_key.setdefault(heading_key(heading), []).append(heading)
        for name, iri in self._properties.items():
            if chosen := self._choice.headings.get(name):
                if heading_key(chosen) not in by_key:
                    raise OntokeelError(
                        f"there is no column {chosen}, or it is empty. The others are: "
                        f"{', '.join(headings)}.{did_you_mean(chosen, headings)}"
                    )
                yield from ((each, iri) for each in by_key[heading_key(chosen)])
                continue
            for annotation in (OK.column, OK.fallbackColumn):
                known = (name, *self._steering.words(iri, annotation))
                if fitting := [by_key[key] for key in by_key if key in map(heading_key, known)]:
                    if fitting[1:]:
                        raise OntokeelError(
                            f"the columns {' and '.join(each[0] for each in fitting)} could each "
                            f"give the {name}. Name one with --column {name}=HEADING."
                        )
                    yield from ((each, iri) for each in fitting[0])
                    break

    def _read(self, iri: str, heading: str, cells: Mapping[int, str]) -> Mapping[int, End]:
        """A date that cannot be read goes on as it is, for the gate to quarantine."""
        kind = self._steering.range_of(iri)
        if kind and (URIRef(iri), RDF.type, OWL.ObjectProperty) in self._schema.graph:
            return {page: self._naming.shared(cell, kind) for page, cell in cells.items()}
        if kind == XSD.date.value:
            dates = read_dates(cells, heading, self._choice.date_order)
            return {page: Value(str(dates[page] or cell), kind) for page, cell in cells.items()}
        datatype = kind if kind != XSD.string.value else None
        return {page: Value(cell, datatype) for page, cell in cells.items()}
