"""Technical manuals in, a SHACL-validated knowledge graph with evidence out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kg.errors import OntokeelError
    from kg.facts import Evidence, Fact
    from ontokeel.conversion import convert
    from ontokeel.diagnosis import Diagnosis
    from ontokeel.graph import KnowledgeGraph
    from ontokeel.models import evaluate, new_ontology, predict, predict_file, train
    from ontokeel.reports.report import Report

__all__ = [
    "Diagnosis",
    "Evidence",
    "Fact",
    "KnowledgeGraph",
    "OntokeelError",
    "Report",
    "convert",
    "evaluate",
    "new_ontology",
    "predict",
    "predict_file",
    "train",
]

# Imported on first use, so that `ontokeel query` does not wait for the extractor's libraries.
_HOMES = {
    "Diagnosis": "ontokeel.diagnosis",
    "Evidence": "kg.facts",
    "Fact": "kg.facts",
    "KnowledgeGraph": "ontokeel.graph",
    "OntokeelError": "kg.errors",
    "Report": "ontokeel.reports.report",
    "convert": "ontokeel.conversion",
    "evaluate": "ontokeel.models",
    "new_ontology": "ontokeel.models",
    "predict": "ontokeel.models",
    "predict_file": "ontokeel.models",
    "train": "ontokeel.models",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ontokeel' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
