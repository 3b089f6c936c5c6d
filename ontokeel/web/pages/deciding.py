"""Decisions on entities, the log of all decisions, and their export."""

from collections.abc import Callable
from functools import partial

from nicegui import run, ui

from ontokeel.review.api import Reviewed
from ontokeel.web.pages.parts import box, card, domain_select, hint, moment, tag
from ontokeel.web.pages.visit import Visit

_SHOWN = 50
_ACTIONS = {
    **{"accept": "Accepted", "reject": "Rejected", "edit": "Corrected"},
    **{"add": "Added", "merge": "Merged", "split": "Split off"},
}
_FORMS = {
    "jsonl": ("JSON lines", "training.jsonl"),
    "spo-list": ("spo_list", "training-spo.jsonl"),
    "label-studio": ("Label Studio", "training-label-studio.json"),
}


async def decided(visit: Visit, work: Callable[..., Reviewed]) -> Reviewed | None:
    """Make a decision in the visitor's name, and say what came of it. None if nothing did."""
    t, reviewed = visit.t, await visit.attempt(work, reviewer=visit.reviewer)
    if reviewed is None:
        return None
    for words, facts in [
        ("The ontology does not allow this: {}", reviewed.refused),
        ("Now in quarantine: {}", reviewed.displaced),
    ]:
        for fact in facts[:3]:
            visit.warn(t(words, f"{fact}. {' '.join(fact.reasons)}"))
    for each in reviewed.decisions:
        what = t("Undone" if each.undone_at else _ACTIONS[each.action])
        ui.notify(f"{what}: {each.summary[:200]}", timeout=1500, position="bottom-right")
    return reviewed if reviewed.decisions else None


def export_buttons(visit: Visit, domain: Callable[[], str | None]) -> None:
    async def export(form: str) -> None:
        options = visit.bench.labelling(domain())
        if lessons := await visit.attempt(
            visit.graph.review.training_text, form, domain(), **options
        ):
            ui.download.content(lessons.text, _FORMS[form][1])
            for each in lessons.left_out[:3]:
                ui.notify(each, multi_line=True)

    with box("line"):
        for form, (title, _) in _FORMS.items():
            ui.button(title, icon="download", on_click=partial(export, form)).props("outline")


class Entities:
    def __init__(self, visit: Visit) -> None:
        self._visit, t, review = visit, visit.t, visit.graph.review
        with box("split") as self._whole:
            with card(t("Names that may be one thing")):
                self._pairs = box("rows")
            with box("stack"):
                with card(t("Merge two names")):
                    one, other = ui.input(t("This name")), ui.input(t("means the same as"))
                    scope = ui.input(t("Aircraft type or grid (optional)"))

                    async def merge() -> None:
                        await self._decide(
                            partial(review.merge, one.value, other.value, scope=scope.value)
                        )

                    other.on("keydown.enter", merge)
                    ui.button(t("Merge"), on_click=merge)
                with card(t("Split off a name")):
                    hint(t("For an acronym, a synonym or a merged name that means something else."))
                    name, within = (
                        ui.input(t("Name")),
                        ui.input(t("Aircraft type or grid (optional)")),
                    )

                    async def split() -> None:
                        await self._decide(partial(review.split, name.value, scope=within.value))

                    name.on("keydown.enter", split)
                    ui.button(t("Split off"), on_click=split)

    async def renew(self) -> None:
        t, graph = self._visit.t, self._visit.graph
        pairs = await self._visit.attempt(graph.doubtful_merges) or []
        with self._pairs.clear():
            for pair in pairs[:_SHOWN]:
                with box("stack tight"):
                    ui.label(f"{pair.one} ≈ {pair.other}").classes("strong")
                    hint(t(pair.reason))
                    with box("line"):
                        for name, iris in [
                            (pair.one, (pair.other_iri, pair.one_iri)),
                            (pair.other, (pair.one_iri, pair.other_iri)),
                        ]:
                            merge = partial(self._decide, partial(graph.review.merge, *iris))
                            ui.button(t("Merge as “{}”", name), on_click=merge).props("outline")
            if not pairs:
                hint(t("No two names look alike."))

    async def _decide(self, work: Callable[..., Reviewed]) -> None:
        with self._whole:
            if await decided(self._visit, work):
                await self.renew()


class Log:
    def __init__(self, visit: Visit) -> None:
        self._visit, t = visit, visit.t
        with box("split") as self._whole:
            with card(t("Latest decisions")):
                self._rows = box("rows")
            with card(t("Teach the model")):
                hint(
                    t("The sentences that were reviewed or annotated, as text to train a model on.")
                )
                domain = domain_select(visit, visit.bench.domains()).props("clearable")
                domain.value = visit.bench.only_domain()
                export_buttons(visit, lambda: domain.value)

    async def renew(self) -> None:
        t, decisions = self._visit.t, await run.io_bound(self._visit.graph.review.decisions, _SHOWN)
        with self._rows.clear():
            for each in decisions:
                with box("line decision"):
                    tag(
                        t(_ACTIONS[each.action]),
                        {"accept": "good", "reject": "bad"}.get(each.action, ""),
                    )
                    with box("grow"):
                        ui.label(each.summary).classes("struck" if each.undone_at else "")
                        hint(f"{each.reviewer} · {moment(each.time)}")
                    if each.undone_by:
                        hint(t("Undone by {}", each.undone_by))
                    else:
                        ui.button(t("Undo"), on_click=partial(self._undo, each.number)).props(
                            "flat"
                        )
            if not decisions:
                hint(t("No decision yet."))

    async def _undo(self, number: int) -> None:
        with self._whole:
            await decided(self._visit, partial(self._visit.graph.review.undo, number))
            await self.renew()
