"""SPARQL: an editor with the competency questions as examples."""

import json
from functools import partial
from itertools import islice

from nicegui import run, ui

from kg.errors import OntokeelError
from kg.spelling import short
from ontokeel.answers import Answer
from ontokeel.web.pages.parts import box, card, hint, key_button, notice, table
from ontokeel.web.pages.visit import Visit

_SHOWN = 1000
_FIRST = """SELECT ?subject ?relation ?object ?quote WHERE {
  [] ok:status ok:Accepted ;
     rdf:subject/rdfs:label ?subject ;
     rdf:predicate ?relation ;
     rdf:object/rdfs:label ?object ;
     ok:evidence/oa:exact ?quote .
}
LIMIT 100
"""


async def build(visit: Visit) -> None:
    t, queries = visit.t, visit.bench.queries
    examples = await run.io_bound(visit.graph.explore.examples, visit.language)

    def answered(sparql: str) -> tuple[Answer, list[list[str | None]], int]:
        answer = Answer(json.loads(queries.run(sparql)[1]))
        prefixes, rows = visit.graph.explore.prefixes(), islice(answer, _SHOWN)
        cells = [[_shortened(cell, prefixes) for cell in row.values()] for row in rows]
        return answer, cells, len(answer)

    async def download(sparql: str) -> None:
        if found := await visit.attempt(queries.run, sparql, "text/csv", "text/csv"):
            # Without the mark, Excel takes the file to be in the system's code page.
            ui.download.content(b"\xef\xbb\xbf" + found[1], "answer.csv", "text/csv")

    async def execute(example: str | None = None) -> None:
        sparql = editor.value = example or editor.value
        button.props("loading")
        try:
            answer, rows, count = await run.io_bound(answered, sparql)
        except OntokeelError as error:
            with results.clear():
                notice(str(error), "bad")
            return
        finally:
            button.props(remove="loading")
        with results.clear(), card():
            if answer.boolean is not None:
                ui.label(t("Yes" if answer.boolean else "No")).classes("figure")
                return
            with box("line"):
                cut = (
                    t("Only the first {} rows are shown.", f"{_SHOWN:,}") if count > _SHOWN else ""
                )
                hint(f"{t('Rows: {}', f'{count:,}')} {cut}").classes("grow")
                ui.button("CSV", icon="download", on_click=partial(download, sparql)).props(
                    "outline"
                )
            table(answer.variables, rows, per_page=15)

    with box("split"):
        with card():
            editor = ui.codemirror(
                _FIRST,
                language="SPARQL",
                line_wrapping=True,
                keymap={"Mod-Enter": lambda: execute()},
            )
            with box("line"):
                button = key_button(t("Run"), "Ctrl ↵", lambda: execute(), "color=primary")
                limit = "Read-only, and stopped after {} s. Programs can use /sparql."
                hint(t(limit, f"{queries.seconds:g}"))
        with card(t("Ready questions")), box("rows scrolling"):
            for each in examples:
                with box("line", "button").on("click", partial(execute, each.query)):
                    ui.label(each.question)
            if not examples:
                hint(t("Those of an ontology appear here with its first document."))
    results = box("stack results")


def _shortened(cell: str | None, prefixes: dict[str, str]) -> str | None:
    is_term = cell and cell.startswith(tuple(prefixes.values()))
    return short(cell, prefixes) if cell and is_term else cell
