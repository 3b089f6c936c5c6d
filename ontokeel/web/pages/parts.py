"""The pieces that pages are made of."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from nicegui import ui

from kg.facts import Evidence
from ontokeel.review.spans import Mark
from ontokeel.web.pages.visit import Visit

PALETTE = (
    *("#1463d8", "#0f9d8a", "#e08a00", "#8b5cf6", "#d6457b", "#4d9b1f"),
    *("#0e9bd0", "#b4532a", "#64748b", "#a3980a", "#c62f28", "#5b5bd6"),
)


def box(classes: str, tag: str = "div") -> ui.element:
    return ui.element(tag).classes(classes)


@contextmanager
def card(title: str | None = None, classes: str = "") -> Iterator[ui.element]:
    with box(f"card {classes}", "section") as section:
        if title:
            with ui.element("h2"):
                ui.label(title)
        yield section


def notice(text: str, kind: str = "") -> ui.element:
    with box(f"notice {kind}") as whole:
        ui.icon({"bad": "error_outline", "doubt": "help_outline"}.get(kind, "info"))
        ui.label(text)
    return whole


def tag(text: str, kind: str = "") -> ui.label:
    return ui.label(text).classes(f"tag {kind}")


def hint(text: str) -> ui.label:
    return ui.label(text).classes("hint")


def empty(icon: str, title: str, advice: str, way: tuple[str, str] | None = None) -> None:
    """`way` is the text and the address of a button that leads on."""
    with box("empty"):
        ui.icon(icon)
        ui.label(title).classes("strong")
        hint(advice)
        if way:
            ui.button(way[0], on_click=lambda: ui.navigate.to(way[1]))


def no_facts(visit: Visit, icon: str) -> None:
    advice = visit.t(
        "Upload a manual, fault records or operating rules, and their facts appear here."
    )
    empty(icon, visit.t("The graph is empty"), advice, (visit.t("Add documents"), "/documents"))


def key_button(text: str, key: str, action: Callable[[], Any], props: str = "outline") -> ui.button:
    with ui.button(text, on_click=action).props(props) as button:
        ui.label(key).classes("key").props("aria-hidden=true")
    return button


def on_keys(
    actions: dict[str, Callable[[], Any]], is_free: Callable[[], bool] = lambda: True
) -> None:
    def pressed(event: Any) -> Any:
        is_plain = not (event.modifiers.ctrl or event.modifiers.meta or event.modifiers.alt)
        action = actions.get(event.key.name.lower())
        return action() if action and event.action.keydown and is_plain and is_free() else None

    ui.keyboard(pressed, repeating=False, ignore=["input", "select", "textarea"])


def passage(visit: Visit, evidence: Evidence, marks: Sequence[Mark] = ()) -> None:
    with box("passage"):
        with ui.element("blockquote"):
            at = 0
            for start, end, role in marks:
                ui.label(evidence.quote[at:start])
                ui.label(evidence.quote[start:end]).classes(f"mark {role}")
                at = end
            ui.label(evidence.quote[at:])
        hint(" · ".join(filter(None, [place_of(visit, evidence), evidence.scenario])))


def place_of(visit: Visit, evidence: Evidence) -> str:
    within = evidence.article or (evidence.page and visit.t("page {}", evidence.page))
    within = visit.t("row {}", evidence.row) if evidence.row else within
    return ", ".join(map(str, filter(None, (evidence.document, evidence.sheet, within))))


def modality_tag(visit: Visit, modality: str | None) -> None:
    if modality:
        tag(visit.t(modality), {"forbidden": "bad", "required": "good"}.get(modality, ""))


def table(headings: Sequence[str], rows: Iterable[Sequence[Any]], per_page: int = 10) -> ui.table:
    columns = [
        {"name": f"c{n}", "field": f"c{n}", "label": each, "align": "left", "sortable": True}
        for n, each in enumerate(headings)
    ]
    records = table_rows(rows)
    whole = ui.table(columns=columns, rows=records, pagination=per_page)
    whole.props(f'flat dense wrap-cells :rows-per-page-options="[{per_page}]"')
    return whole.props("hide-bottom" if len(records) <= per_page else "")


def table_rows(rows: Iterable[Sequence[Any]]) -> list[dict[str, Any]]:
    return [{"id": at} | {f"c{n}": c for n, c in enumerate(row)} for at, row in enumerate(rows)]


def address(path: str, **asked: str) -> str:
    return f"{path}?{urlencode(asked)}"


def moment(time: str) -> str:
    return datetime.fromisoformat(time).astimezone().strftime("%Y-%m-%d %H:%M")


def domain_select(visit: Visit, domains: Sequence[str]) -> ui.select:
    titles = {each: visit.domain_title(each) for each in domains}
    return ui.select(titles, label=visit.t("Domain"), value=domains[0])
