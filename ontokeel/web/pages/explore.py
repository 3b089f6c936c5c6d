"""Explore: search an entity, and walk the graph from there."""

from functools import partial
from typing import Any

from nicegui import run, ui

from ontokeel.exploring.neighbours import Edge, Neighbourhood, Node
from ontokeel.web.pages.facts import show_fact
from ontokeel.web.pages.parts import PALETTE, address, box, card, empty, hint, no_facts, tag
from ontokeel.web.pages.visit import Visit

_PAGE, _MOST_NODES, _LABELLED_EDGES = 25, 200, 45


async def build(visit: Visit) -> None:
    explore = visit.graph.explore
    if not await run.io_bound(explore.search, "", 1):
        with card():
            no_facts(visit, "hub")
        return
    page = _Explorer(visit, await run.io_bound(explore.scenario_names))
    await (page.start_at(visit.asked["iri"]) if "iri" in visit.asked else page.search(""))


class _Explorer:
    def __init__(self, visit: Visit, scenarios: list[str]) -> None:
        self._visit, self._explore, t = visit, visit.graph.explore, visit.t
        self._nodes: dict[str, Node] = {}
        self._edges: list[Edge] = []
        self._focus: str | None = None
        with box("split") as self._whole:
            with card(classes="canvas"):
                with box("fields"):
                    words = ui.input(t("Search for a part, a system, a fault…"))
                    words.props("debounce=200 autofocus clearable")
                    words.on_value_change(lambda event: self.search(event.value or ""))
                    self._scenario = ui.select(
                        scenarios, label=t("Scenario"), with_input=True, clearable=True
                    )
                    self._scenario.on_value_change(lambda: self.start_at(self._focus))
                self._chart = ui.echart(self._options(), renderer="svg").classes("graph")
                self._chart.on("componentClick", self._clicked, ["dataType", "dataIndex"])
                with box("blank") as self._blank:
                    advice = t(
                        "Drag and zoom. Click a node to expand it, or a line for its evidence."
                    )
                    empty("hub", t("Choose an entity or a scenario"), advice)
            with card(classes="side") as self._side:
                self._side.props("aria-live=polite")

    async def search(self, words: str) -> None:
        found = await run.io_bound(self._explore.search, words, _PAGE)
        with self._side.clear(), box("rows"):
            for node in found:
                with box("line result", "button").on("click", partial(self.start_at, node.iri)):
                    ui.label(self._name(node)).classes("grow")
                    tag(self._kind(node))
            if not found:
                hint(self._visit.t("Nothing in the graph has that name."))

    async def start_at(self, iri: str | None) -> None:
        self._nodes, self._edges = {}, []
        await self._expand(iri)

    async def _expand(self, iri: str | None, offset: int = 0, relation: str | None = None) -> None:
        options = {"scenario": self._scenario.value, "relation": relation, "offset": offset}
        with self._whole:
            around = await self._visit.attempt(
                self._explore.neighbours, iri, limit=_PAGE, **options
            )
            others = (
                await self._visit.attempt(self._explore.other_names, iri) if iri and around else []
            )
        if around is None:
            return
        # Past this, a picture tells nothing, and the browser slows down.
        if len(self._nodes) + len(around.nodes) > _MOST_NODES or relation:
            self._nodes, self._edges = {}, []
        self._focus = iri
        self._nodes |= {node.iri: node for node in around.nodes}
        self._edges += [e for e in around.edges if not e.is_literal and e not in self._edges]
        self._blank.visible = not self._nodes
        self._chart.options.update(self._options())
        self._chart.update()
        with self._side.clear():
            self._describe(iri, others or [], around, offset, relation)

    def _describe(
        self,
        iri: str | None,
        others: list[str],
        around: Neighbourhood,
        offset: int,
        relation: str | None,
    ) -> None:
        t, label = self._visit.t, self._visit.label
        with box("line"):
            ui.label(self._name(self._nodes[iri]) if iri else self._scenario.value or "").classes(
                "title grow"
            )
            if iri:
                tag(self._kind(self._nodes[iri]))
        if others:
            hint(t("Also called: {}", ", ".join(others)))
        if around.has_more or offset or relation:
            seen = {edge.predicate: label(edge.predicate) for edge in around.edges}
            choices = seen | {each: label(each) for each in self._explore.relations_of(iri)}
            only = ui.select(
                choices,
                label=t("Relation"),
                value=relation if relation in choices else None,
                clearable=True,
            )
            only.on_value_change(lambda event: self._expand(iri, 0, event.value))
        with box("rows"):
            for edge in around.edges:
                ends = [self._name(self._nodes[edge.subject]), label(edge.predicate)]
                ends.append(
                    edge.object if edge.is_literal else self._name(self._nodes[edge.object])
                )
                with box("line edge", "button").on("click", partial(self._evidence, edge)):
                    ui.label(" · ".join(ends))
            if not around.edges:
                hint(t("No accepted fact here."))
        if around.has_more:
            more = partial(self._expand, iri, offset + _PAGE, relation)
            ui.button(t("Show more"), on_click=more).props("outline")

    async def _clicked(self, event: Any) -> None:
        at = int(event.args["dataIndex"])
        if event.args.get("dataType") == "node" and at < len(self._nodes):
            await self._expand(list(self._nodes)[at])
        elif at < len(self._edges):
            await self._evidence(self._edges[at])

    async def _evidence(self, edge: Edge) -> None:
        if edge.fact is None:
            await self._expand(edge.object if edge.subject == self._focus else edge.subject)
            return
        t = self._visit.t
        with self._whole:
            item = await self._visit.attempt(self._visit.graph.review.item, edge.fact)
        if item:
            with self._side.clear():
                show_fact(self._visit, item)
                with box("line"):
                    ui.button(t("Back"), on_click=lambda: self._expand(self._focus)).props("flat")
                    ui.link(t("Review this fact"), address("/review", fact=item.fact.id))

    def _name(self, node: Node, longest: int = 300) -> str:
        label = node.label if len(node.label) <= longest else f"{node.label[: longest - 1]}…"
        return f"[{self._visit.t(node.modality)}] {label}" if node.modality else label

    def _kind(self, node: Node) -> str:
        kind = self._visit.label(node.kind) if node.kind else self._visit.t("Other")
        return f"{kind} · {node.scope}" if node.scope else kind

    def _options(self) -> dict[str, Any]:
        kinds = list(dict.fromkeys(map(self._kind, self._nodes.values())))
        nodes = [
            {
                "id": iri,
                "name": self._name(node, longest=32),
                "category": kinds.index(self._kind(node)),
                "symbolSize": 34 if iri == self._focus else 20,
            }
            for iri, node in self._nodes.items()
        ]
        links = [
            {"source": e.subject, "target": e.object, "value": self._visit.label(e.predicate)}
            for e in self._edges
        ]
        halo = {"textBorderColor": "white", "textBorderWidth": 3}
        words = {"formatter": "{c}", "fontSize": 11, "color": "#667085"}
        graph = {
            **{"type": "graph", "layout": "force", "roam": True, "draggable": True},
            **{"data": nodes, "links": links, "categories": [{"name": each} for each in kinds]},
            "force": {"repulsion": 420, "edgeLength": 180, "gravity": 0.12, "friction": 0.3},
            "label": {"show": True, "position": "bottom", "color": "#101828"} | halo,
            "edgeLabel": words | {"show": len(links) <= _LABELLED_EDGES},
            **{"edgeSymbol": ["none", "arrow"], "edgeSymbolSize": 8, "autoCurveness": True},
            "lineStyle": {"color": "#b9c3d3", "width": 2, "opacity": 1},
            "emphasis": {"lineStyle": {"width": 5}, "edgeLabel": words | {"show": True}},
        }
        return {"color": PALETTE, "legend": {"data": kinds, "bottom": 0}, "series": [graph]}
