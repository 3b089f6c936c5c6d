"""What is around every page: the menu, the language and the reviewer's name."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from fastapi import Request
from nicegui import ui

from kg.errors import OntokeelError
from ontokeel.web.pages.parts import box, notice
from ontokeel.web.pages.visit import Visit
from ontokeel.web.workbench import Workbench


@dataclass(frozen=True)
class Page:
    path: str
    title: str
    icon: str
    build: Callable[[Visit], Awaitable[None]]
    opens: str | None = None
    """The part of the menu that starts with it."""


def register(page: Page, menu: Sequence[Page], bench: Workbench) -> None:
    @ui.page(page.path)
    async def shown(request: Request) -> None:
        visit = Visit(bench, request)
        ui.page_title(f"{visit.t(page.title)} · ontokeel")
        ui.query("html").props(f"lang={visit.language}")
        with box("frame"):
            _menu(visit, page, menu)
            with box("content") as content:
                _header(visit, page)
                waiting = ui.spinner(size="2em").classes("waiting")
        await ui.context.client.connected(timeout=30)
        with content:
            try:
                await page.build(visit)
            except OntokeelError as error:
                notice(str(error), "bad")
        waiting.delete()
        content.props("data-ready")


def _menu(visit: Visit, current: Page, pages: Sequence[Page]) -> None:
    with box("menu", "nav"):
        with box("brand"):
            ui.element("img").props('src=/favicon.ico alt=""')
            ui.label("ontokeel")
        for page in pages:
            if page.opens:
                ui.label(visit.t(page.opens)).classes("part")
            with ui.link(target=page.path).classes("current" if page is current else ""):
                ui.icon(page.icon)
                ui.label(visit.t(page.title))
        ui.label(visit.graph.store.name).classes("store")


def _header(visit: Visit, page: Page) -> None:
    def switch() -> None:
        visit.remember("language", "en" if visit.language == "zh" else "zh")
        ui.navigate.reload()

    def rename(name: str) -> None:
        visit.reviewer = name
        visit.remember("reviewer", name)

    with box("header", "header"):
        with ui.element("h1"):
            ui.label(visit.t(page.title))
        name = ui.input(visit.t("Your name"), value=visit.reviewer).props("maxlength=100")
        name.on_value_change(lambda event: rename(event.value or ""))
        other = "English" if visit.language == "zh" else "中文"
        ui.button(other, icon="translate", on_click=switch).props("flat color=grey-8")
