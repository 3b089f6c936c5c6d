"""Past findings: what earlier investigations found in incidents like this one."""

from nicegui import run, ui

from extractors.reuse.headings import is_for_reports
from ontokeel.web.pages.parts import box, card, empty, hint, place_of, tag
from ontokeel.web.pages.visit import Visit


async def build(visit: Visit) -> None:
    t = visit.t
    if not any(map(is_for_reports, (await run.io_bound(visit.graph.explore.schemas)).values())):
        with card():
            advice = t("Upload past reports, in English, under the domain “Investigation reports”.")
            way = t("Add documents"), "/documents?domain=reports"
            empty("history_edu", t("The library has no report yet"), advice, way)
        return

    async def suggest() -> None:
        button.props("loading")
        suggestions = await visit.attempt(visit.graph.reuse.suggest, problem.value)
        button.props(remove="loading")
        with results.clear():
            if suggestions is not None:
                with card(t("Findings of past reports, word for word")), box("rows"):
                    for rank, each in enumerate(suggestions, 1):
                        with box("stack tight"):
                            with box("line top"):
                                ui.label(str(rank)).classes("number")
                                ui.label(each.text).classes("grow")
                            with box("line"):
                                source = place_of(visit, each.evidence) if each.evidence else ""
                                also = each.also_in and t("also in {} more", len(each.also_in))
                                hint(" · ".join(filter(None, [each.report, source, also or ""])))
                                for lead in each.words[:6]:
                                    tag(str(lead))

    with card():
        problem = ui.textarea(t("What happened? Paste the summary of the new incident.")).props(
            "rows=5 autofocus"
        )
        button = ui.button(t("Suggest findings"), icon="search", on_click=suggest)
    results = box("stack results")
