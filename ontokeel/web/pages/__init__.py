"""The pages. Users' text reaches them only as the text of an element, and never as markup."""

from pathlib import Path

from fastapi import FastAPI
from nicegui import app as pages_app
from nicegui import ui

from ontokeel.web.pages import (
    annotate,
    ask,
    documents,
    explore,
    ontology,
    overview,
    reuse,
    review,
    sparql,
)
from ontokeel.web.pages.frame import Page, register
from ontokeel.web.workbench import Workbench

_STATIC = Path(__file__).parent.parent / "static"
PAGES = (
    Page("/", "Overview", "space_dashboard", overview.build),
    Page("/ask", "Ask", "forum", ask.build),
    Page("/explore", "Explore", "hub", explore.build),
    Page("/reuse", "Past findings", "history_edu", reuse.build),
    Page("/documents", "Documents", "description", documents.build, opens="Build the graph"),
    Page("/review", "Review", "fact_check", review.build),
    Page("/annotate", "Annotate", "border_color", annotate.build),
    Page("/query", "SPARQL", "terminal", sparql.build, opens="For specialists"),
    Page("/ontology", "Ontology", "account_tree", ontology.build),
)


def mount_pages(app: FastAPI, bench: Workbench) -> None:
    ui.add_css(_STATIC / "workbench.css", shared=True)
    pages_app.colors(primary="#1463d8", positive="#15803d", negative="#c62f28", warning="#b45309")
    ui.button.default_props("unelevated no-caps")
    for field in (ui.input, ui.textarea, ui.select):
        field.default_props("outlined dense")
    for page in PAGES:
        register(page, PAGES, bench)
    ui.run_with(
        app,
        title="ontokeel",
        favicon=_STATIC / "icon.svg",
        binding_refresh_interval=None,
        reconnect_timeout=30,
        tailwind=False,
        show_welcome_message=False,
    )
