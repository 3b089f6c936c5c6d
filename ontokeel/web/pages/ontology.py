"""Ontology: the page of `ontology docs`, renewed whenever one of its files is saved."""

from nicegui import run, ui

from kg.errors import OntokeelError
from ontokeel.web.pages.parts import address, box, card, domain_select, hint, notice
from ontokeel.web.pages.visit import Visit


async def build(visit: Visit) -> None:
    bench, shown = visit.bench, None

    async def renew() -> None:
        nonlocal shown
        if shown == (domain.value, bench.ontology_stamp(domain.value)):
            return
        trouble.clear()
        try:
            await run.io_bound(bench.ontology_page, domain.value, visit.language)
        except OntokeelError as error:
            # The last version that could be read stays in view.
            with trouble:
                notice(str(error), "bad")
        else:
            saved = str(max(bench.ontology_stamp(domain.value), default=0))
            frame.props["src"] = address(
                "/api/ontology", domain=domain.value, language=visit.language, saved=saved
            )
        shown = domain.value, bench.ontology_stamp(domain.value)

    with card():
        with box("line"):
            domain = domain_select(visit, await run.io_bound(bench.domains)).classes("narrow")
            hint(visit.t("This page renews itself when the ontology's file is saved."))
        trouble = box("stack")
        frame = box("page", "iframe").props("sandbox=allow-same-origin title=Ontology")
    await renew()
    ui.timer(1, renew)
