"""Sentences that reviewers have labelled. The store keeps them for training, outside the graph."""

from typing import Any

from kg.draft import Draft
from kg.vocabulary import LEDGER, PRIVATE, derived

Annotation = dict[str, Any]
"""A line of labelled text, with its `domain`, `reviewer` and `time`."""


def stored_annotations(draft: Draft) -> list[Annotation]:
    """The oldest first."""
    records = map(draft.record, draft.objects(LEDGER, PRIVATE.annotation, LEDGER))
    return sorted(records, key=lambda each: (each["time"], each["text"]))


def annotation_of(draft: Draft, domain: str, text: str) -> Annotation | None:
    return draft.record(derived("annotation", domain, text)) or None


def write_annotation(draft: Draft, annotation: Annotation) -> None:
    """It takes the place of an earlier one of the same text."""
    node = derived("annotation", annotation["domain"], annotation["text"])
    draft.add(LEDGER, PRIVATE.annotation, node, LEDGER)
    draft.record(node).clear()
    draft.record(node).update(annotation)
