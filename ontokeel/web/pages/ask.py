"""Ask: one box for an alarm, a question or a scenario."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby

from nicegui import run, ui

from ontokeel.asking.acts import Act
from ontokeel.asking.replies import Answer, Reply
from ontokeel.asking.scenarios import Scenario
from ontokeel.diagnosis import Diagnosis
from ontokeel.web.pages.parts import (
    address,
    box,
    card,
    hint,
    modality_tag,
    no_facts,
    notice,
    passage,
    place_of,
)
from ontokeel.web.pages.visit import Visit

_SHOWN = 30
_EXAMPLES = {
    "flight-control": ["F/CTL L+R ELEV FAULT", "What controls the elevator?"],
    "phm": ["How to fix the hydraulic light out?"],
    "dispatch": ["What is forbidden?"],
}


async def build(visit: Visit) -> None:
    t, graph = visit.t, visit.graph
    if not await run.io_bound(graph.explore.search, "", 1):
        with card():
            no_facts(visit, "forum")
        return
    ways: dict[str, Callable[[str], object]] = {
        t("Automatic"): graph.consult,
        t("Question"): graph.ask,
        t("Alarm"): graph.diagnose,
        t("Scenario"): graph.scenario,
    }

    async def answer(text: str | None = None) -> None:
        words.value = text or words.value
        button.props("loading")
        found = await visit.attempt(ways[way.value], words.value)
        button.props(remove="loading")
        with results.clear():
            _show(visit, found)

    with card():
        with box("line"):
            words = ui.input(t("An alarm, a question or a scenario")).classes("grow")
            words.props("autofocus maxlength=500", remove="dense").on(
                "keydown.enter", lambda: answer()
            )
            button = ui.button(t("Ask"), icon="search", on_click=lambda: answer()).props(
                "size=16px"
            )
            way = ui.select(list(ways), value=t("Automatic"), label=t("Take it as")).props(
                remove="dense"
            )
            way.classes("way").move(target_index=0)
        with box("line"):
            hint(t("For example:"))
            for domain in await run.io_bound(graph.explore.schemas):
                for example in map(t, _EXAMPLES.get(domain, ())):
                    ui.button(example, on_click=partial(answer, example)).props("flat size=12px")
    results = box("stack results")


def _show(visit: Visit, found: object) -> None:
    match found:
        case Reply():
            _reply(visit, found)
        case Diagnosis():
            _diagnosis(visit, found)
        case Scenario():
            _scenario(visit, found)


def _reply(visit: Visit, reply: Reply) -> None:
    t = visit.t
    if reply.message:
        notice(reply.message, "doubt")
        return
    with card("; ".join(reply.about[:3])):
        for case, answers in groupby(reply.answers[: 3 * _SHOWN], lambda each: each.case):
            if case:
                hint(case)
            with box("rows"):
                for each in answers:
                    _answer(visit, each)
        _rest(visit, len(reply.answers) - 3 * _SHOWN)
        if reply.other_cases:
            hint(t("Other cases that fit: {}", "; ".join(reply.other_cases[:5])))
        with ui.expansion(t("The query behind this")).props("dense"):
            ui.label(reply.query or "").classes("code")


def _answer(visit: Visit, answer: Answer) -> None:
    with box("stack tight"):
        with box("line"):
            if answer.position:
                ui.label(str(answer.position)).classes("number")
            ui.label(answer.text if answer.case else answer.statement).classes("strong grow")
            if answer.scope:
                ui.label(answer.scope).classes("tag")
            modality_tag(visit, answer.modality)
        if answer.evidence and not answer.is_its_own_quote:
            passage(visit, answer.evidence[0])


def _diagnosis(visit: Visit, diagnosis: Diagnosis) -> None:
    t = visit.t
    if not diagnosis.suspects and not diagnosis.cases:
        notice(t("No accepted fact points to a suspect for this alarm."), "doubt")
    if diagnosis.suspects:
        with card(t("Suspects, the likeliest first")), box("rows"):
            hint(t("The alarm names: {}", ", ".join(diagnosis.entities)))
            for rank, suspect in enumerate(diagnosis.suspects[:_SHOWN], 1):
                with box("stack tight"):
                    with box("line"):
                        ui.label(str(rank)).classes("number")
                        name = (
                            f"{suspect.name} ({suspect.scope})" if suspect.scope else suspect.name
                        )
                        ui.link(name, address("/explore", iri=suspect.iri)).classes("strong")
                        hint(suspect.reason)
                    passage(visit, suspect.evidence[0])
            _rest(visit, len(diagnosis.suspects) - _SHOWN)
    for case in diagnosis.cases:
        with card(t("Past case: {}", case.case)):
            ui.label(case.matched)
            for relation, answers in case.told.items():
                hint(visit.relation_label(relation))
                for each in answers:
                    _answer(visit, each)


def _scenario(visit: Visit, scenario: Scenario) -> None:
    if not scenario.names:
        notice(visit.t("No scenario is close to that."), "doubt")
        return
    with card("; ".join(scenario.names)), box("rows"):
        if scenario.acts:
            _acts(visit, scenario.acts)
            return
        for fact in scenario.facts[:_SHOWN]:
            with box("stack tight"):
                words = (fact.subject, visit.relation_label(fact.predicate), fact.object)
                ui.label(" · ".join(words)).classes("strong")
                hint(place_of(visit, fact.evidence[0]))
        _rest(visit, len(scenario.facts) - _SHOWN)


def _acts(visit: Visit, acts: Sequence[Act]) -> None:
    for _, numbered in groupby(enumerate(acts[: 3 * _SHOWN], 1), lambda pair: pair[1].place[:3]):
        with box("stack tight"):
            for number, act in numbered:
                with box("line"):
                    ui.label(str(number)).classes("number")
                    ui.label(", ".join(act.actors))
                    modality_tag(visit, act.modality)
                    ui.label(act.verb).classes("strong")
                    for relation, ends in act.relations.items():
                        hint(f"{visit.relation_label(relation)}: {', '.join(ends)}")
            passage(visit, act.evidence[0])
    _rest(visit, len(acts) - 3 * _SHOWN)


def _rest(visit: Visit, count: int) -> None:
    if count > 0:
        hint(visit.t("And {} more.", f"{count:,}"))
