"""The REST API. Each route is one call of the Python API."""

from dataclasses import asdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Query, Response, UploadFile
from fastapi.responses import FileResponse, HTMLResponse
from pydantic import BaseModel, ConfigDict, Field

from kg.errors import OntokeelError
from kg.facts import Status
from kg.scripts import Language
from ontokeel.asking.merges import DoubtfulMerge
from ontokeel.asking.scenarios import Scenario
from ontokeel.diagnosis import Diagnosis
from ontokeel.exploring.api import MOST, StoredDocument
from ontokeel.exploring.neighbours import Neighbourhood, Node
from ontokeel.exploring.overview import Overview
from ontokeel.reuse.suggestions import Suggestion
from ontokeel.web.runs import Choice, Run
from ontokeel.web.workbench import Workbench

Json = dict[str, Any]
_Limit = Annotated[int, Query(ge=1, le=MOST)]
_Offset = Annotated[int, Query(ge=0, lt=2**31)]
_ReportFile = Literal["report.html", "report.json", "report.ttl", "report.sarif", "junit.xml"]


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Signed(_Body):
    reviewer: str | None = None


class Verdict(Signed):
    facts: list[str] = Field(min_length=1, max_length=MOST)


class Classes(Signed):
    subject_class: str | None = None
    object_class: str | None = None
    modality: str | None = None


class Edit(Classes):
    fact: str
    subject: str | None = None
    predicate: str | None = None
    object: str | None = None


class Addition(Classes):
    subject: str
    predicate: str
    object: str
    beside: str | None = None
    scope: str = ""


class Merge(Signed):
    entity: str
    into: str
    scope: str = ""


class Split(Signed):
    name: str
    scope: str = ""


class Undo(Signed):
    number: int | None = None


class Annotation(Signed):
    domain: str
    labelled: Json


class Text(_Body):
    text: str
    domain: str


class Problem(_Body):
    problem: str
    top: int = Field(10, ge=1, le=MOST)
    from_report: str | None = None


def rest(bench: Workbench) -> APIRouter:
    router = APIRouter(prefix="/api")
    for part in (_documents, _reading, _asking, _reviewing):
        router.include_router(part(bench))
    return router


def _documents(bench: Workbench) -> APIRouter:
    router = APIRouter(tags=["Documents"])

    @router.get("/documents")
    def documents() -> list[StoredDocument]:
        return bench.graph.explore.documents()

    @router.post("/documents", status_code=202)
    def upload(
        files: list[UploadFile],
        domain: Annotated[str | None, Form()] = None,
        scope: Annotated[str, Form()] = "",
        text_column: Annotated[str, Form()] = "",
        date_order: Annotated[str, Form()] = "",
    ) -> Run:
        """Keep files, and start a run that extracts them."""
        choice = Choice(domain or bench.only_domain() or "", scope, text_column, date_order)
        bench.path_of(choice.domain)
        return bench.extract(
            bench.runs.receive([(f.filename or "", f.file) for f in files]), choice
        )

    @router.delete("/documents")
    def remove(name: str) -> Json:
        return bench.remove(name).to_json()

    @router.post("/runs", status_code=202)
    def extract_again(document: str) -> Run:
        return bench.extract_again(document)

    @router.get("/runs")
    def runs() -> list[Run]:
        return bench.runs.all()

    @router.get("/runs/{id}")
    def run(id: str) -> Run:
        return bench.runs.get(id)

    @router.get("/runs/{id}/{file}", response_class=FileResponse)
    def report(id: str, file: _ReportFile) -> Response:
        if not (path := bench.runs.folder_of(bench.runs.get(id)) / file).exists():
            raise OntokeelError("This run has no report.")
        return FileResponse(path)

    return router


def _reading(bench: Workbench) -> APIRouter:
    router, graph = APIRouter(tags=["The graph"]), bench.graph

    @router.get("/facts")
    def facts(status: Status = "accepted", limit: _Limit = 100, offset: _Offset = 0) -> list[Json]:
        return [each.to_json() for each in graph.explore.facts(status, limit, offset)]

    @router.get("/facts/{id}")
    def fact(id: str) -> Json:
        return graph.review.item(id).to_json()

    @router.get("/search")
    def search(q: Annotated[str, Query(max_length=200)], limit: _Limit = 20) -> list[Node]:
        return graph.explore.search(q, limit)

    @router.get("/neighbours")
    def neighbours(
        iri: str | None = None,
        scenario: str | None = None,
        relation: str | None = None,
        limit: _Limit = 30,
        offset: _Offset = 0,
    ) -> Neighbourhood:
        """A page of the accepted facts about an entity, or of a scenario's."""
        return graph.explore.neighbours(
            iri, scenario=scenario, relation=relation, offset=offset, limit=limit
        )

    @router.get("/overview")
    def overview(language: Language = "en") -> Overview:
        return graph.explore.overview(language)

    @router.get("/domains")
    def domains() -> list[str]:
        return bench.domains()

    @router.get("/ontology", response_class=HTMLResponse)
    def ontology(domain: str, language: Language = "en") -> Response:
        return HTMLResponse(
            bench.ontology_page(domain, language), headers={"Cache-Control": "no-store"}
        )

    return router


def _asking(bench: Workbench) -> APIRouter:
    router, graph = APIRouter(tags=["Asking"]), bench.graph

    @router.get("/ask")
    def ask(question: str, scope: str | None = None) -> Json:
        return graph.ask(question, scope).to_json()

    @router.get("/diagnose")
    def diagnose(
        alarm: Annotated[str, Query(max_length=500)], scope: str | None = None
    ) -> Diagnosis:
        return graph.diagnose(alarm, scope)

    @router.get("/scenarios")
    def scenarios() -> dict[str, int]:
        return graph.scenarios()

    @router.get("/scenario")
    def scenario(name: str) -> Scenario:
        return graph.scenario(name)

    @router.post("/reuse/suggest")
    def suggest(body: Problem) -> list[Suggestion]:
        return graph.reuse.suggest(**dict(body))

    @router.post("/predict")
    def predict(body: Text) -> Json:
        return bench.guess(body.text, body.domain).to_json()

    return router


def _reviewing(bench: Workbench) -> APIRouter:
    router, review = APIRouter(prefix="/review", tags=["Review"]), bench.graph.review

    @router.get("/queue")
    def queue(limit: _Limit = 20, offset: _Offset = 0) -> Json:
        waiting = review.queue(limit, offset)
        return asdict(waiting) | {"items": [item.to_json() for item in waiting.items]}

    @router.post("/accept")
    def accept(body: Verdict) -> Json:
        return review.accept(**dict(body)).to_json()

    @router.post("/reject")
    def reject(body: Verdict) -> Json:
        return review.reject(**dict(body)).to_json()

    @router.post("/edit")
    def edit(body: Edit) -> Json:
        return review.edit(**dict(body)).to_json()

    @router.post("/add")
    def add(body: Addition) -> Json:
        return review.add(**dict(body)).to_json()

    @router.get("/merges")
    def merges() -> list[DoubtfulMerge]:
        return bench.graph.doubtful_merges()

    @router.post("/merge")
    def merge(body: Merge) -> Json:
        return review.merge(**dict(body)).to_json()

    @router.post("/split")
    def split(body: Split) -> Json:
        return review.split(**dict(body)).to_json()

    @router.post("/undo")
    def undo(body: Undo) -> Json:
        return review.undo(**dict(body)).to_json()

    @router.get("/log")
    def log(limit: _Limit = 100) -> list[Json]:
        return [each.to_json() for each in review.decisions(limit)]

    @router.post("/annotations", status_code=204)
    def annotate(body: Annotation) -> None:
        bench.annotate(**dict(body))

    @router.get("/export", response_class=Response)
    def export(to: str = "jsonl", domain: str | None = None) -> Response:
        """The reviewed and annotated sentences as training text."""
        lessons = review.training_text(to, domain, **bench.labelling(domain))
        return Response(lessons.text, media_type="text/plain")

    return router
