"""Technical manuals in, a SHACL-validated knowledge graph with evidence out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kg.errors import OntokeelError as OntokeelError
    from kg.facts import Evidence as Evidence
    from kg.facts import Fact as Fact
    from kg.places import Server as Server
    from ontokeel.authoring.checking import check_ontology as check_ontology
    from ontokeel.authoring.dictionary import find_terms as find_terms
    from ontokeel.authoring.documenting import ontology_docs as ontology_docs
    from ontokeel.authoring.impact import diff_ontologies as diff_ontologies
    from ontokeel.authoring.learning import learn_ontology as learn_ontology
    from ontokeel.authoring.shaping import ontology_shapes as ontology_shapes
    from ontokeel.authoring.starting import new_ontology as new_ontology
    from ontokeel.conversion import convert as convert
    from ontokeel.diagnosis import Diagnosis as Diagnosis
    from ontokeel.graph import KnowledgeGraph as KnowledgeGraph
    from ontokeel.models import evaluate as evaluate
    from ontokeel.models import predict as predict
    from ontokeel.models import predict_file as predict_file
    from ontokeel.models import train as train
    from ontokeel.reports.report import Report as Report
    from ontokeel.reports.validation import ValidationReport as ValidationReport
    from ontokeel.reuse.api import train_keyphrases as train_keyphrases
    from ontokeel.validating import validate as validate
    from ontokeel.web.server import serve as serve

# Imported on first use, so that `ontokeel query` does not wait for the extractor's libraries.
_HOMES = {
    "Diagnosis": "ontokeel.diagnosis",
    "Evidence": "kg.facts",
    "Fact": "kg.facts",
    "KnowledgeGraph": "ontokeel.graph",
    "OntokeelError": "kg.errors",
    "Report": "ontokeel.reports.report",
    "Server": "kg.places",
    "ValidationReport": "ontokeel.reports.validation",
    "check_ontology": "ontokeel.authoring.checking",
    "convert": "ontokeel.conversion",
    "diff_ontologies": "ontokeel.authoring.impact",
    "evaluate": "ontokeel.models",
    "find_terms": "ontokeel.authoring.dictionary",
    "learn_ontology": "ontokeel.authoring.learning",
    "new_ontology": "ontokeel.authoring.starting",
    "ontology_docs": "ontokeel.authoring.documenting",
    "ontology_shapes": "ontokeel.authoring.shaping",
    "predict": "ontokeel.models",
    "predict_file": "ontokeel.models",
    "serve": "ontokeel.web.server",
    "train": "ontokeel.models",
    "train_keyphrases": "ontokeel.reuse.api",
    "validate": "ontokeel.validating",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ontokeel' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
