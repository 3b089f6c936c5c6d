"""What a check says about a term."""

from dataclasses import dataclass
from typing import Literal

Severity = Literal["Violation", "Warning", "Info"]
SEVERITIES: tuple[Severity, ...] = ("Violation", "Warning", "Info")


@dataclass(frozen=True)
class Remark:
    term: str
    """The IRI of a class, a property, a question or the ontology itself."""
    severity: Severity
    message: str
