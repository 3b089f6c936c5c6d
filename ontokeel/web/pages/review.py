"""Review: the facts that wait, one at a time and by keyboard."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from nicegui import run, ui

from kg.errors import OntokeelError
from ontokeel.review.api import Reviewed
from ontokeel.review.queue import Item
from ontokeel.web.pages.correcting import Correction
from ontokeel.web.pages.deciding import Entities, Log, decided
from ontokeel.web.pages.facts import in_words, show_fact
from ontokeel.web.pages.parts import address, box, card, empty, hint, key_button, on_keys
from ontokeel.web.pages.visit import Visit

_BATCH, _AHEAD = 50, 9


async def build(visit: Visit) -> None:
    t, names = visit.t, {"facts": "Facts", "entities": "Entities", "log": "Decisions"}
    with ui.tabs().props("no-caps align=left dense active-color=primary") as tabs:
        for name, title in names.items():
            ui.tab(name, t(title))
    first = visit.asked.get("tab") if visit.asked.get("tab") in names else "facts"
    with ui.tab_panels(tabs, value=first, animated=False):
        with ui.tab_panel("facts"):
            facts = _Facts(visit, lambda: tabs.value == "facts")
        with ui.tab_panel("entities"):
            entities = Entities(visit)
        with ui.tab_panel("log"):
            log = Log(visit)
    renewals = {"facts": facts.renew, "entities": entities.renew, "log": log.renew}
    tabs.on_value_change(lambda event: renewals[event.value]())
    await (facts.renew(visit.asked.get("fact")) if first == "facts" else renewals[str(first)]())


class _Facts:
    def __init__(self, visit: Visit, is_shown: Callable[[], bool]) -> None:
        self._visit, self._review = visit, visit.graph.review
        self._items: list[Item] = []
        self._at, self._quarantined, self._is_busy = 0, 0, False
        self._shown: Item | None = None
        self._own: list[tuple[int, str | None]] = []
        """The decisions made on this page, each with the fact that was shown."""
        self._form: Correction | None = None
        with box("split") as self._whole:
            with card() as self._card:
                self._card.classes("fact")
            with card(visit.t("Up next")):
                self._list = box("rows")
        self._actions: dict[str, Callable[[], Any]] = {
            "a": partial(self._judge, self._review.accept),
            "r": partial(self._judge, self._review.reject),
            "e": partial(self._correct, is_new=False),
            "n": partial(self._correct, is_new=True),
            "l": self._label_sentence,
            "u": self._undo,
            "arrowright": lambda: self._go(self._at + 1),
            "arrowleft": lambda: self._go(self._at - 1),
        }
        on_keys(self._actions, lambda: is_shown() and not (self._form and self._form.value))

    @property
    def _item(self) -> Item | None:
        return self._items[self._at] if self._at < len(self._items) else None

    async def renew(self, first: str | None = None) -> None:
        queue = await run.io_bound(self._review.queue, _BATCH)
        self._items, self._quarantined, self._at = queue.items, queue.quarantined, 0
        if first and (item := await self._visit.attempt(self._review.item, first)):
            self._items = [item, *(each for each in queue.items if each.fact.id != item.fact.id)]
        self._show()

    async def _go(self, at: int) -> None:
        """Each fact is read afresh, since other reviewers may have been at it."""
        self._at = max(at, 0)
        while True:
            if self._at >= len(self._items):
                known = {each.fact.id for each in self._items}
                queue = await run.io_bound(self._review.queue, len(known) + _BATCH)
                self._items += [each for each in queue.items if each.fact.id not in known]
                self._at, self._quarantined = min(self._at, len(self._items) - 1), queue.quarantined
                self._at = max(self._at, 0)
            if (listed := self._item) is None:
                break
            with suppress(OntokeelError):
                fresh = await run.io_bound(self._review.item, listed.fact.id)
                if fresh.fact.decided_at == listed.fact.decided_at:
                    self._items[self._at] = fresh
                    break
            self._drop()
        self._show()

    def _drop(self) -> None:
        self._quarantined -= self._items.pop(self._at).fact.status == "quarantined"

    def _show(self) -> None:
        visit, t, item = self._visit, self._visit.t, self._item
        self._shown = item
        with self._card.clear():
            if item is None:
                advice = t("Facts come here when documents are added: first those in doubt.")
                empty("task_alt", t("Nothing waits for review"), advice)
            else:
                show_fact(visit, item)
            self._buttons(item is not None)
        with self._list.clear():
            hint(t("Quarantined in all: {}", f"{max(self._quarantined, 0):,}"))
            for at in range(self._at + 1, min(self._at + _AHEAD, len(self._items))):
                each = self._items[at]
                with box("line next", "button").on("click", partial(self._go, at)):
                    ui.label(in_words(visit, each)).classes("grow clipped")
                    kind = "bad" if each.rules["en"] else each.fact.status
                    ui.label(f"{each.fact.confidence:.0%}").classes(f"tag {kind}")

    def _buttons(self, has_fact: bool) -> None:
        t, actions = self._visit.t, self._actions
        with box("line actions"):
            if has_fact:
                key_button(t("Accept"), "A", actions["a"], "color=positive")
                key_button(t("Reject"), "R", actions["r"], "color=negative")
                key_button(t("Correct"), "E", actions["e"])
                key_button(t("Skip"), "→", actions["arrowright"])
                key_button(t("Label the sentence"), "L", actions["l"], "flat")
            key_button(t("Add a fact"), "N", actions["n"], "flat")
            key_button(t("Undo"), "U", actions["u"], "flat").set_enabled(bool(self._own))

    async def _decide(self, work: Callable[..., Reviewed], keeps_fact: bool = False) -> bool:
        """A key that is pressed meanwhile must not decide on a fact that nobody has seen."""
        if self._is_busy:
            return False
        self._is_busy, item = True, self._item
        try:
            with self._whole:
                if (reviewed := await decided(self._visit, work)) is None:
                    return False
                self._own.append((reviewed.decisions[0].number, item.fact.id if item else None))
                if item is self._item and item is not None and not keeps_fact:
                    self._drop()
                await self._go(self._at)
            return True
        finally:
            self._is_busy = False

    async def _judge(self, verdict: Callable[..., Reviewed]) -> None:
        """Between a skip and the drawing of the next fact, there is none to judge."""
        if self._shown and self._shown is self._item:
            await self._decide(partial(verdict, self._shown.fact.id))

    async def _correct(self, is_new: bool) -> None:
        item, bench = self._item, self._visit.bench
        fact = item.fact.id if item else None
        domain = item.domain if item else next(iter(bench.graph.explore.schemas()), None)
        if not domain or not (is_new or item):
            return
        if schema := await self._visit.attempt(bench.schema, domain):
            work = (
                partial(self._review.add, beside=fact)
                if is_new
                else partial(self._review.edit, str(fact))
            )
            with self._whole:
                self._form = Correction(
                    self._visit,
                    schema,
                    item,
                    is_new,
                    lambda wording: self._decide(partial(work, **wording), keeps_fact=is_new),
                )

    async def _undo(self) -> None:
        if self._own and not self._is_busy:
            number, fact = self._own.pop()
            with self._whole:
                await decided(self._visit, partial(self._review.undo, number))
                await self.renew(fact)

    def _label_sentence(self) -> None:
        if item := self._item:
            ui.navigate.to(address("/annotate", fact=item.fact.id), new_tab=True)
