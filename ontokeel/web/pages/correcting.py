"""The form in which a fact is corrected or added. It offers what the ontology allows."""

from collections.abc import Awaitable, Callable
from typing import Any

from nicegui import ui
from rdflib import RDFS, URIRef

from extractors.labelled import MODALITIES
from kg.schema import PROPERTIES, Schema
from kg.steering import Steering
from kg.vocabulary import is_core
from ontokeel.review.queue import Item
from ontokeel.web.pages.parts import box, card, hint, passage
from ontokeel.web.pages.visit import Visit

_ENDS = {"subject": RDFS.domain, "object": RDFS.range}


class Correction(ui.dialog):
    def __init__(
        self,
        visit: Visit,
        schema: Schema,
        item: Item | None,
        is_new: bool,
        save: Callable[[dict[str, Any]], Awaitable[bool]],
    ) -> None:
        """`save` is given what was changed, and tells whether the gate took it."""
        super().__init__(value=True)
        self._visit, self._schema, self._steering, self._save = (
            visit,
            schema,
            Steering(schema),
            save,
        )
        self._before: dict[str, str | None] = {}
        if item and not is_new:
            fact = item.fact
            self._before = {"subject": fact.subject, "predicate": item.predicate_iri}
            self._before |= {"object": fact.object, "modality": fact.modality}
        self._fields: dict[str, Any] = {}
        with self, card(visit.t("Add a fact" if is_new else "Correct the fact"), "form"):
            if item:
                passage(visit, item.fact.evidence[0], () if is_new else item.marks)
            self._lay_out()
        self.on("hide", self.delete)

    def _lay_out(self) -> None:
        t, fields, before = self._visit.t, self._fields, self._before
        own = [str(each) for each in self._schema.named(*PROPERTIES) if not is_core(each)]
        relations = self._labelled([*own, *filter(None, [before.get("predicate")])])
        self._end("subject", t("Subject")).props("autofocus")
        with box("fields"):
            chosen = before.get("predicate")
            fields["predicate"] = ui.select(
                relations, label=t("Relation"), value=chosen or None, on_change=self._offer_classes
            )
            if self._steering.acts:
                modalities = {each: t(each) for each in MODALITIES}
                fields["modality"] = ui.select(
                    modalities, label=t("Modality"), value=before.get("modality")
                )
            ui.button(t("Swap"), icon="swap_vert", on_click=self._swap).props("flat")
        self._end("object", t("Object"))
        self._offer_classes()
        with box("line end"):
            hint(t("Enter saves, and Esc closes.")).classes("grow")
            ui.button(t("Cancel"), on_click=self.close).props("flat")
            ui.button(t("Save"), on_click=self._submit)

    def _end(self, role: str, title: str) -> ui.input:
        with box("fields"):
            words = self._fields[role] = ui.input(title, value=self._before.get(role) or "")
            self._fields[f"{role}_class"] = ui.select({}, label=self._visit.t("Class"))
        return words.on("keydown.enter", self._submit)

    def _offer_classes(self) -> None:
        relation = self._fields["predicate"].value
        classes = [*self._schema.classes.values(), *self._steering.roles.values()]
        for role, end in _ENDS.items():
            allowed = [c for c in classes if relation and self._schema.admits(relation, end, c)]
            field, options = self._fields[f"{role}_class"], self._labelled(allowed)
            kept = field.value if field.value in options else ""
            field.set_options({"": self._visit.t("As in the graph")} | options, value=kept)

    def _labelled(self, iris: list[str]) -> dict[str, str]:
        return {iri: self._schema.label(URIRef(iri), self._visit.language) for iri in iris}

    def _swap(self) -> None:
        subject, value = self._fields["subject"], self._fields["object"]
        subject.value, value.value = value.value, subject.value

    async def _submit(self) -> None:
        given = {name: field.value for name, field in self._fields.items() if field.value}
        changed = {name: value for name, value in given.items() if value != self._before.get(name)}
        if not {"subject", "predicate", "object"} <= given.keys():
            self._visit.warn("A fact needs a subject, a relation and an object.")
        elif not changed or await self._save(changed):
            self.close()
