"""Documents: upload, extract, see the report, remove."""

from contextlib import ExitStack
from functools import partial
from tempfile import TemporaryFile
from typing import Any

from nicegui import run, ui

from extractors.reading.kinds import ENDINGS
from ontokeel.exploring.api import StoredDocument
from ontokeel.web.guard import LARGEST_UPLOAD
from ontokeel.web.pages.parts import box, card, domain_select, empty, hint, moment, tag
from ontokeel.web.pages.visit import Visit
from ontokeel.web.runs import Choice, Run

_STATES = {
    "waiting": ("Waiting", ""),
    "running": ("Extracting", ""),
    "passed": ("Passed", "good"),
    "failed": ("Needs attention", "doubt"),
    "error": ("Could not run", "bad"),
}
_SHOWN_RUNS, _SHOWN_DOCUMENTS = 8, 50


async def build(visit: Visit) -> None:
    page = _Documents(visit)
    page.lay_out(await run.io_bound(visit.bench.domains))
    await page.renew()
    ui.timer(0.4, page.follow)


class _Documents:
    def __init__(self, visit: Visit) -> None:
        self._visit, self._t, self._bench = visit, visit.t, visit.bench
        self._documents: list[StoredDocument] = []
        self._seen: list[Run] = []

    def lay_out(self, domains: list[str]) -> None:
        t = self._t
        with box("split"):
            with box("stack"):
                with card(t("Add documents")):
                    self._upload_form(domains)
                with card(t("In the graph")):
                    self._filter = ui.input(t("Filter"), on_change=self._list).classes("corner")
                    self._list_box = box("rows")
            with card(t("Runs")):
                self._runs_box = box("rows")

    async def renew(self) -> None:
        self._seen = self._bench.runs.all()
        self._documents = await self._visit.attempt(self._visit.graph.explore.documents) or []
        self._list()
        self._show_runs()

    async def follow(self) -> None:
        if (runs := self._bench.runs.all()) == self._seen:
            return
        if [r.id for r in runs if r.is_over] != [r.id for r in self._seen if r.is_over]:
            await self.renew()
        else:
            self._seen = runs
            self._show_runs()

    def _upload_form(self, domains: list[str]) -> None:
        t = self._t
        with box("fields"):
            domain = domain_select(self._visit, domains)
            scope = ui.input(t("Aircraft type or grid (optional)"))
        with ui.expansion(t("For tables of records")).props("dense"), box("fields"):
            column = ui.input(t("Text columns"))
            orders = {"": t("Automatic"), "dmy": "31/12/24", "mdy": "12/31/24", "ymd": "24/12/31"}
            order = ui.select(orders, label=t("Dates"), value="")

        async def received(event: Any) -> None:
            names = await self._kept(event.files)
            choice = Choice(domain.value, scope.value.strip(), column.value.strip(), order.value)
            upload.reset()
            if names:
                await self._visit.attempt(self._bench.extract, names, choice)

        limit = t(
            "PDF, Word, HTML, text, CSV or Excel, up to {} MiB at a time", LARGEST_UPLOAD // 2**20
        )
        with box("drop"):
            upload = ui.upload(
                multiple=True,
                auto_upload=True,
                max_total_size=LARGEST_UPLOAD,
                on_multi_upload=received,
                on_rejected=lambda: self._visit.warn(limit),
            ).props(f'flat accept="{",".join(ENDINGS)}"')
            upload.on("click", js_handler="(e) => e.currentTarget.querySelector('input').click()")
            with box("empty"):
                ui.icon("upload_file")
                invitation = ui.label().classes("strong")
                hint(limit)

        def invite() -> None:
            upload.visible = domain.value is not None
            words = (
                "Drop files here, or click to choose them"
                if upload.visible
                else "Choose a domain first"
            )
            invitation.text = t(words)

        asked = self._visit.asked.get("domain")
        domain.value = asked if asked in domains else self._bench.only_domain()
        domain.on_value_change(invite)
        invite()

    async def _kept(self, files: list[Any]) -> list[str] | None:
        with ExitStack() as stack:
            copies = [(file.name, stack.enter_context(TemporaryFile())) for file in files]
            for file, (_, copy) in zip(files, copies, strict=True):
                async for chunk in file.iterate():
                    copy.write(chunk)
                copy.seek(0)
            return await self._visit.attempt(self._bench.runs.receive, copies)

    def _list(self) -> None:
        t, wanted = self._t, self._filter.value.casefold()
        found = [each for each in self._documents if wanted in each.name.casefold()]
        self._filter.visible = len(self._documents) > _SHOWN_RUNS
        with self._list_box.clear():
            for each in found[:_SHOWN_DOCUMENTS]:
                self._document(each)
            if found[_SHOWN_DOCUMENTS:]:
                hint(t("And {} more.", f"{len(found) - _SHOWN_DOCUMENTS:,}"))
            if not self._documents:
                hint(t("No document yet."))

    def _document(self, document: StoredDocument) -> None:
        t, name = self._t, document.name
        with box("line document"):
            ui.icon("description").classes("soft")
            with box("grow"):
                ui.label(name).classes("strong")
                read = document.sentences and t("Sentences: {}", f"{document.sentences:,}")
                hint(
                    " · ".join(
                        filter(None, [read or "", t("Statements: {}", f"{document.statements:,}")])
                    )
                )
            if self._bench.runs.choice_for(name):
                again = partial(self._visit.attempt, self._bench.extract_again, name)
                ui.button(t("Extract again"), on_click=again).props("flat")
            ui.button(t("Remove"), on_click=partial(self._remove, name)).props(
                "flat color=negative"
            )

    async def _remove(self, name: str) -> None:
        t = self._t
        with ui.context.client.content, ui.dialog() as dialog, card(t("Remove this document?")):
            ui.label(name).classes("strong")
            hint(t("Facts that no other document states go with it. Decisions are kept."))
            with box("line end"):
                ui.button(t("Cancel"), on_click=dialog.close).props("flat")
                ui.button(t("Remove"), color="negative", on_click=lambda: dialog.submit(True))
        with ui.context.client.content:
            if await dialog and (removal := await self._visit.attempt(self._bench.remove, name)):
                for finding in removal.findings[:3]:
                    self._visit.warn(str(finding))
                await self.renew()
        dialog.delete()

    def _show_runs(self) -> None:
        with self._runs_box.clear():
            for each in self._seen[:_SHOWN_RUNS]:
                self._run(each)
            if not self._seen:
                t = self._t
                empty(
                    "rule",
                    t("No run yet"),
                    t("Each upload is checked, and its report is kept here."),
                )

    def _run(self, each: Run) -> None:
        t, (state, kind) = self._t, _STATES[each.state]
        with box("stack tight run"):
            with box("line"):
                ui.label(", ".join(each.documents)).classes("strong grow clipped")
                tag(t(state), kind)
            hint(f"{moment(each.started)} · {self._visit.domain_title(each.choice.domain)}")
            if not each.is_over:
                bar = ui.linear_progress(each.share, show_value=False, size="6px").props("rounded")
                bar.props("indeterminate" if each.share in (0, 1) else "")
            if each.summary.get("documents"):
                counts = (each.summary[name] for name in ("accepted", "quarantined", "rejected"))
                ui.label(t("{} accepted · {} to review · {} rejected", *counts))
            for message in each.messages[:4]:
                hint(message)
            if each.is_over and (self._bench.runs.folder_of(each) / "report.html").exists():
                ui.link(t("Validation report"), f"/api/runs/{each.id}/report.html", new_tab=True)
