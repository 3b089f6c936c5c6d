"""The overview: counts, and the panels that the ontologies ask for."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from nicegui import run, ui

from extractors.labelled import MODALITIES
from ontokeel.exploring.overview import Panel
from ontokeel.web.pages.parts import PALETTE, box, card, hint, no_facts, table, table_rows, tag
from ontokeel.web.pages.visit import Visit

_BARS, _TILES, _DEEPEST = 10, 12, 50
_MONTH = re.compile(r"(19|20)\d\d-(0[1-9]|1[0-2])")
_COUNTS = {
    "documents": ("Documents", "/documents"),
    "accepted": ("Accepted facts", "/explore"),
    "quarantined": ("Waiting for review", "/review"),
    "rejected": ("Rejected", "/review?tab=log"),
}
_Tables = list[tuple[Panel, ui.table]]


async def build(visit: Visit) -> None:
    overview = await run.io_bound(visit.graph.explore.overview, visit.language)
    with box("counts"):
        for name, (title, target) in _COUNTS.items():
            with ui.link(target=target).classes("card"):
                hint(visit.t(title))
                ui.label(f"{overview.counts[name]:,}").classes("figure")
    if not any(overview.counts.values()):
        with card():
            no_facts(visit, "space_dashboard")
        return
    tables: _Tables = []
    with box("panels"):
        for panel in (each for each in overview.panels if each.rows):
            with card(panel.title, "wide" if panel.form in ("status", "table") else ""):
                _panel(visit, panel, tables)
                if not panel.is_whole:
                    hint(visit.t("Only the first {} rows are shown.", f"{len(panel.rows):,}"))
        if overview.relations:
            with card(visit.t("Facts by relation")):
                _bars(Counter(overview.relations))


def _panel(visit: Visit, panel: Panel, tables: _Tables) -> None:
    headings = [visit.t(name).capitalize() for name in panel.columns]
    if panel.form == "status":
        _status(visit, panel, headings, tables)
    elif panel.form == "table":
        rows = ([visit.t(c) if c in MODALITIES else c for c in row] for row in panel.rows)
        tables.append((panel, table(headings, rows, per_page=6)))
    elif panel.form == "bars":
        totals: Counter[str] = Counter()
        for name, *_, count in panel.rows:
            totals[name or ""] += round(_number(count))
        _bars(totals)
    elif panel.form == "line":
        points = _with_idle_months(panel.rows)
        series = [
            {"type": "line", "name": name, "data": [_number(row[at]) for row in points]}
            for at, name in enumerate(headings[1:], 1)
        ]
        across = {"type": "category", "data": [row[0] for row in points]}
        _chart(xAxis=across, yAxis={"minInterval": 1}, series=series, legend={"top": 0})
    else:
        tree = ui.tree(_branches(panel.rows)).props("dense no-transition").classes("scrolling")
        tree.expand([node["id"] for node in tree.props["nodes"][:3]])


def _status(visit: Visit, panel: Panel, headings: Sequence[str], tables: _Tables) -> None:
    """Choosing one keeps the tables that start with the same column to its rows."""

    def keep_to(name: str | None) -> None:
        for other, shown in tables:
            if other.columns[0] == panel.columns[0]:
                shown.rows = table_rows(row for row in other.rows if name in (None, row[0]))

    names = [row[0] for row in panel.rows]
    chosen = ui.select(names, label=visit.t("Show the history of"), with_input=True, clearable=True)
    chosen.classes("corner").on_value_change(lambda event: keep_to(event.value))
    with box("tiles"):
        for name, urgent, *rest in panel.rows[:_TILES]:
            with box("tile", "button").on("click", lambda name=name: chosen.set_value(name)):
                with box("line"):
                    ui.label(name or "").classes("strong")
                    tag(f"{headings[1]} {urgent}", "doubt" if _number(urgent) else "good")
                details = zip(headings[2:], rest, strict=True)
                hint(" · ".join(f"{heading} {value}" for heading, value in details if value))


def _with_idle_months(rows: Sequence[Sequence[str | None]]) -> Sequence[Sequence[str | None]]:
    """A query gives no row for a month with no case, and a line must not pass over it.

    >>> _with_idle_months([["2023-12", "4"], ["2024-02", "1"]])
    [['2023-12', '4'], ['2024-01', '0'], ['2024-02', '1']]
    """
    given = {row[0] or "": row for row in rows}
    if len(given) < len(rows) or not all(map(_MONTH.fullmatch, given)):
        return rows
    first, last = (12 * int(each[:4]) + int(each[5:]) - 1 for each in (min(given), max(given)))
    months = (f"{count // 12}-{count % 12 + 1:02}" for count in range(first, last + 1))
    return [given.get(month, [month, *["0"] * (len(rows[0]) - 1)]) for month in months]


def _bars(counts: Counter[str]) -> None:
    top = counts.most_common(_BARS)
    labels = {"width": 170, "overflow": "truncate"}
    _chart(
        xAxis={"minInterval": 1},
        yAxis={
            "type": "category",
            "inverse": True,
            "data": [n for n, _ in top],
            "axisLabel": labels,
        },
        series=[{"type": "bar", "data": [count for _, count in top], "barMaxWidth": 16}],
    )


def _chart(**options: Any) -> None:
    # Drawn within the chart, a tooltip is never HTML.
    tooltip = {"trigger": "axis", "renderMode": "richText"}
    margins = {"left": 20, "right": 24, "top": 32 if "legend" in options else 8, "bottom": 8}
    shared = {"color": PALETTE, "tooltip": tooltip, "grid": margins, "animation": False}
    ui.echart(shared | options, renderer="svg").classes("chart")


def _branches(rows: Sequence[Sequence[str | None]]) -> list[dict[str, Any]]:
    """A part of several wholes has its own parts under the first."""
    below: dict[str | None, list[Sequence[str | None]]] = defaultdict(list)
    for whole, *part in rows:
        below[whole].append(part)
    parts, count = {row[1] for row in rows}, iter(range(2 * len(rows) + 1))

    def node(name: str | None, notes: Sequence[str | None] = (), depth: int = 0) -> dict[str, Any]:
        own = below.pop(name, []) if depth < _DEEPEST else []
        return {
            "id": str(next(count)),
            "label": " — ".join(filter(None, [name, *notes])),
            "children": [node(part, more, depth + 1) for part, *more in own],
        }

    roots = sorted(below, key=lambda name: (name in parts, -len(below[name])))
    return [node(name) for name in roots if name in below]


def _number(text: str | None) -> float:
    try:
        return float(text or 0)
    except ValueError:
        return 0
