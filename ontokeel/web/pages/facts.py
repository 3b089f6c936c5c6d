"""How a fact is shown, wherever one is decided on or looked at."""

from nicegui import ui

from ontokeel.review.queue import Item
from ontokeel.web.pages.parts import box, hint, modality_tag, moment, notice, passage, tag
from ontokeel.web.pages.visit import Visit

_STATUSES = {
    "accepted": ("Accepted", "good"),
    "quarantined": ("Quarantined", "doubt"),
    "rejected": ("Rejected", "bad"),
}
_PASSAGES = 3


def show_fact(visit: Visit, item: Item) -> None:
    t, fact = visit.t, item.fact
    with box("line"):
        status, kind = _STATUSES[fact.status]
        tag(t(status), kind)
        hint(t("Confidence {}", f"{fact.confidence:.0%}"))
        if fact.decided_by and fact.decided_at:
            hint(t("Decided by {} on {}", fact.decided_by, moment(fact.decided_at)))
    with box("triple"):
        _end(visit, fact.subject, item.subject_class, "subject")
        with box("relation"):
            ui.label(visit.label(item.predicate_iri))
            modality_tag(visit, fact.modality)
        _end(visit, fact.object, item.object_class, "object")
    for rule in item.rules[visit.language]:
        notice(rule, "bad")
    if fact.status == "quarantined" and not item.rules["en"]:
        notice(t("The model is not sure of this. Does the passage say it?"), "doubt")
    first, *others = {(each.place, each.quote): each for each in fact.evidence}.values()
    passage(visit, first, item.marks)
    for each in others[: _PASSAGES - 1]:
        passage(visit, each)
    if len(others) >= _PASSAGES:
        hint(t("And {} more.", len(others) + 1 - _PASSAGES))


def in_words(visit: Visit, item: Item) -> str:
    fact = item.fact
    words = f"{fact.subject} · {visit.label(item.predicate_iri)} · {fact.object}"
    return f"[{visit.t(fact.modality)}] {words}" if fact.modality else words


def _end(visit: Visit, label: str, kind: str | None, role: str) -> None:
    with box(f"end {role}"):
        ui.label(label).classes("strong")
        if kind:
            hint(visit.label(kind))
