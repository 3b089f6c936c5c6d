"""Annotate: label a sentence's spans, links and role, starting from the model's guess."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from importlib.resources import files
from itertools import pairwise
from typing import Any

from nicegui import run, ui
from rdflib import URIRef

from extractors.labelled import Labelled, Link, Mention, parse_labelled
from extractors.reading.document import unwrapped
from kg.schema import Schema
from kg.steering import Steering
from ontokeel.review.lessons import roles_of
from ontokeel.web.pages.deciding import export_buttons
from ontokeel.web.pages.parts import (
    PALETTE,
    box,
    card,
    domain_select,
    empty,
    hint,
    key_button,
    on_keys,
)
from ontokeel.web.pages.visit import Visit

_SELECTION = files("ontokeel.web").joinpath("static/selection.js").read_text(encoding="utf-8")
_LOOKED_THROUGH = 200


async def build(visit: Visit) -> None:
    page = _Annotator(visit, await run.io_bound(visit.bench.domains))
    fact = visit.asked.get("fact")
    if fact and (item := await visit.attempt(visit.graph.review.item, fact)):
        await page.open(item.fact.evidence[0].quote, item.domain)


class _Annotator:
    def __init__(self, visit: Visit, domains: list[str]) -> None:
        self._visit, t = visit, visit.t
        self._text: Labelled | None = None
        self._selected: tuple[int, int] | None = None
        self._picked: list[Mention] = []
        self._opened: set[str] = set()
        self._schema: Schema
        with box("split") as self._whole:
            with card() as self._editor:
                advice = t("Type a sentence, or take one that the model is unsure of.")
                empty("border_color", t("No sentence is open"), advice)
            with box("stack"):
                with card(t("Sentence")):
                    self._domain = domain_select(visit, domains)
                    typed = ui.textarea(t("Type or paste a sentence")).props("rows=3")
                    with box("line"):
                        ui.button(t("Open"), on_click=lambda: self.open(typed.value))
                        ui.button(t("Next in doubt"), on_click=self._next).props("outline")
                with card(t("Save as")):
                    export_buttons(visit, lambda: self._domain.value)
        on_keys({"s": self._save} | {str(n + 1): partial(self._classify, n) for n in range(9)})

    async def open(self, quote: str, domain: str | None = None) -> None:
        if domain in self._domain.options:
            self._domain.value = domain
        if found := await self._visit.attempt(self._start, unwrapped(quote), self._domain.value):
            self._open_domain, self._schema, text = found
            self._opened.add(text.text)
            self._show(text)

    def _start(self, text: str, domain: str) -> tuple[str, Schema, Labelled]:
        bench, graph = self._visit.bench, self._visit.graph
        kept = domain in graph.explore.schemas() and graph.review.annotation(text, domain)
        labelled = parse_labelled(kept, None, "") if kept else bench.guess(text, domain)
        schema = bench.schema(domain)
        return domain, schema, _allowed(labelled, list(labelled.entities), _links(labelled), schema)

    async def _next(self) -> None:
        def in_doubt() -> tuple[str, str] | None:
            review = self._visit.graph.review
            for item in review.queue(_LOOKED_THROUGH).items:
                text, domain = unwrapped((first := item.fact.evidence[0]).quote), item.domain
                is_new = first.start is not None and text not in self._opened
                if domain and item.marks and is_new and not review.annotation(text, domain):
                    return text, domain
            return None

        with self._whole:
            if found := await run.io_bound(in_doubt):
                await self.open(*found)
            else:
                ui.notify(self._visit.t("No further sentence waits."))

    def _show(self, text: Labelled) -> None:
        self._text, self._selected, t = text, None, self._visit.t
        self._picked = [each for each in self._picked if each in text.entities]
        with self._editor.clear():
            hint(t("Select words and choose their class. Click two spans to link them."))
            self._sentence(text)
            with box("line"):
                for at, name in enumerate(self._schema.classes):
                    label, action = (
                        self._label(self._schema.classes[name]),
                        partial(self._classify, at),
                    )
                    button = key_button(label, str(at + 1) if at < 9 else "", action, "flat")
                    button.classes("class").style(f"--hue: {self._colour(name)}")
            self._picks(text)
            with box("rows"):
                for link in _links(text):
                    self._link(text, link)
            if roles := roles_of(self._schema):
                iris = Steering(self._schema).roles
                titles = {r: self._label(iris[r]) if r in iris else t("Other") for r in roles}
                role = text.role if text.role in titles else None
                ui.select(
                    titles, label=t("What the sentence tells"), value=role, on_change=self._set_role
                )
            with box("line actions"):
                key_button(t("Save"), "S", self._save, "color=primary")

    def _sentence(self, text: Labelled) -> None:
        cuts = sorted({0, len(text.text), *(at for m in text.entities for at in (m.start, m.end))})
        with box("sentence").on("mouseup", self._select, js_handler=_SELECTION.partition("\n")[2]):
            for start, end in pairwise(cuts):
                piece = ui.label(text.text[start:end])
                around = [m for m in text.entities if m.start <= start and end <= m.end]
                if mention := min(around, key=lambda m: m.end - m.start, default=None):
                    piece.classes("span picked" if mention in self._picked else "span")
                    piece.style(f"--hue: {self._colour(mention.label)}")
                    piece.props["data-class"] = self._label(self._schema.classes[mention.label])
                    only_clicks = "() => getSelection().isCollapsed && emit()"
                    piece.on("click", partial(self._pick, mention), js_handler=only_clicks)

    def _picks(self, text: Labelled) -> None:
        t = self._visit.t
        with box("line picks"):
            if len(self._picked) == 1:
                hint(t("Click another span to link it, or choose another class."))
                ui.button(t("Remove the span"), on_click=self._remove_span).props(
                    "flat color=negative"
                )
            offered = list(self._offers()) if len(self._picked) == 2 else []
            for link in (each for each in offered if each not in _links(text)):
                add = partial(self._change, list(text.entities), [*_links(text), link])
                ui.button(self._in_words(text, link), icon="add", on_click=add).props("outline")
            if len(self._picked) == 2 and not offered:
                hint(t("The ontology has no relation between these two."))

    def _offers(self) -> Iterator["_Pair"]:
        for head, tail in (self._picked, self._picked[::-1]):
            for name, relation in self._schema.relations.items():
                is_repeat = relation.symmetric and head is self._picked[1]
                if relation.allows(head.label, tail.label) and not is_repeat:
                    yield head, name, tail

    def _link(self, text: Labelled, link: "_Pair") -> None:
        rest = [each for each in _links(text) if each != link]
        with box("line link"):
            ui.label(self._in_words(text, link)).classes("grow")
            remove = partial(self._change, list(text.entities), rest)
            ui.button(self._visit.t("Remove"), on_click=remove).props("flat color=negative")

    def _select(self, event: Any) -> None:
        if self._text:
            start, end = map(int, event.args)
            words = self._text.text[start:end]
            start += len(words) - len(words.lstrip())
            self._selected = (start, start + len(words.strip())) if words.strip() else None

    def _pick(self, mention: Mention) -> None:
        others = [each for each in self._picked if each != mention]
        self._picked = others if mention in self._picked else [*others[:1], mention]
        if self._text:
            self._show(self._text)

    def _classify(self, at: int) -> None:
        """A span takes the place of those that it crosses or repeats, and has their links."""
        picked = self._picked[0] if len(self._picked) == 1 else None
        span = self._selected or (picked and (picked.start, picked.end))
        if self._text is None or not span or at >= len(self._schema.classes):
            return
        new = Mention(*span, list(self._schema.classes)[at])
        moved = {
            m: new if m.start < new.end and new.start < m.end else m for m in self._text.entities
        }
        if not self._selected:
            moved = {m: new if m == picked else m for m in moved}
        self._change(
            [*moved.values(), new], [(moved[a], r, moved[b]) for a, r, b in _links(self._text)]
        )

    def _remove_span(self) -> None:
        if self._text:
            self._change(
                [m for m in self._text.entities if m not in self._picked], _links(self._text)
            )

    def _change(self, entities: list[Mention], links: list["_Pair"]) -> None:
        if self._text:
            self._picked = []
            self._show(_allowed(self._text, entities, links, self._schema))

    def _set_role(self, event: Any) -> None:
        self._text = self._text and replace(self._text, role=event.value)

    async def _save(self) -> None:
        def save(text: Labelled) -> bool:
            self._visit.bench.annotate(text.to_json(), self._open_domain, self._visit.reviewer)
            return True

        if self._text is not None and await self._visit.attempt(partial(save, self._text)):
            ui.notify(self._visit.t("Saved"), type="positive", position="bottom-right")

    def _in_words(self, text: Labelled, link: "_Pair") -> str:
        head, tail = (text.text[each.start : each.end] for each in (link[0], link[2]))
        return f"{head} · {self._label(self._schema.relations[link[1]].iri)} · {tail}"

    def _label(self, iri: str) -> str:
        return self._schema.label(URIRef(iri), self._visit.language)

    def _colour(self, name: str) -> str:
        return PALETTE[list(self._schema.classes).index(name) % len(PALETTE)]


_Pair = tuple[Mention, str, Mention]


def _links(text: Labelled) -> list[_Pair]:
    return [(text.entities[k.head], k.label, text.entities[k.tail]) for k in text.relations]


def _allowed(
    text: Labelled, entities: list[Mention], links: list[_Pair], schema: Schema
) -> Labelled:
    """The text with those of these spans and links that the ontology has."""
    spans = sorted({each for each in entities if each.label in schema.classes})
    relations = {
        Link(spans.index(head), spans.index(tail), name)
        for head, name, tail in links
        if head != tail and {head, tail} <= set(spans) and name in schema.relations
        if schema.relations[name].allows(head.label, tail.label)
    }
    role = text.role if text.role in roles_of(schema) else None
    return Labelled(text.text, tuple(spans), tuple(sorted(relations)), role)
