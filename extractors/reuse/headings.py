"""The main headings and the stock sentences of reports, as an ontology lists them."""

import re
from dataclasses import dataclass

from rdflib import Namespace

from kg.errors import OntokeelError
from kg.schema import Axioms

RPT = Namespace("https://w3id.org/ontokeel/reports#")

_LONGEST = 120
_NUMBER = r"(?:\d{1,2}(?:\.\d{1,2})*\.?|[IVX]{1,4}\.|[A-Z][.)])\s+"
# Raw PDF text may have the page's header on the line of the first heading.
_NUMBERED = re.compile(rf"(?:.*\d\s+)?{_NUMBER}(?=[A-Z])")


@dataclass(frozen=True)
class Heading:
    title: str
    kind: str | None
    """The IRI of its section's class. None for one that only ends the section before."""
    is_numbered: bool


def is_for_reports(axioms: Axioms) -> bool:
    return (None, RPT.heading, None) in axioms.graph


class Headings:
    def __init__(self, axioms: Axioms) -> None:
        self._axioms = axioms
        closing = [(None, text) for text in axioms.graph.objects(None, RPT.closingHeading)]
        opening = [(str(k), text) for k, text in axioms.graph.subject_objects(RPT.heading)]
        listed = [(kind, str(text)) for kind, text in (*closing, *sorted(opening))]
        self._whole = {_key(text): kind for kind, text in listed if not text.endswith("…")}
        self._openings = {_key(text): kind for kind, text in listed if text.endswith("…")}
        self._stock = tuple(map(_key, map(str, axioms.graph.objects(None, RPT.stockOpening))))
        if not opening:
            raise OntokeelError(
                f"The ontology lists no heading of a report. Import <{RPT.rstrip('#')}> in it."
            )

    def of(self, line: str, is_marked: bool) -> Heading | None:
        """`is_marked` says that the format itself, or the type, sets the line as a heading."""
        if len(line) > _LONGEST:
            return None
        number = _NUMBERED.match(line)
        title = " ".join(line[number.end() if number else 0 :].split()).strip("*_: ")
        key, kinds = _key(title), self._whole
        if key not in kinds and (is_marked or not title.endswith((".", ","))):
            kinds, key = self._openings, next(filter(key.startswith, self._openings), key)
        # The last word of a sentence can stand alone on a line, and so can a figure in a table.
        is_title = is_marked or (title[:1].isupper() and not title.endswith((".", ",")))
        return Heading(title, kinds[key], bool(number)) if key in kinds and is_title else None

    def is_stock(self, text: str) -> bool:
        return _key(text[:_LONGEST]).startswith(self._stock)

    def is_a(self, kind: str | None, section_class: str) -> bool:
        return kind is not None and str(section_class) in self._axioms.superclasses(kind)


def _key(title: str) -> str:
    """Raw PDF text has spaces inside words, and a heading may be in the singular."""
    return re.sub(r"[\W\d_]", "", title.casefold()).removesuffix("s")
