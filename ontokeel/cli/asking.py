"""The commands that take a question, an alarm or a scenario in words."""

from collections.abc import Sequence
from textwrap import indent
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from ontokeel.cli import options
from ontokeel.cli.options import DEFAULT_STORE, Form, graph_at
from ontokeel.cli.output import one_line, print_facts, print_filled, print_json, print_table, say

if TYPE_CHECKING:
    from ontokeel.asking.acts import Act
    from ontokeel.diagnosis import Diagnosis

_Scope = Annotated[
    str | None, Option(metavar="NAME", help="Look at this aircraft type or grid only.")
]
_HEADINGS = {
    "en": ("answer", "scope", "case", "evidence", "Other cases that fit", "The query"),
    "zh": ("答案", "范围", "案例", "依据", "其他相符的案例", "查询"),
}


def ask(
    context: Context,
    question: Annotated[list[str], Argument(help="A question, in English or Chinese.")],
    store: options.Store = DEFAULT_STORE,
    scope: _Scope = None,
    form: options.Format = Form.table,
) -> None:
    """Answer a question from the graph, with the evidence and the query."""
    reply = graph_at(store, context).ask(" ".join(question), scope)
    if form is Form.json:
        print_json(reply.to_json())
        return
    if not reply.answers:
        print(one_line(reply.message))
        return
    answer, scope, case, evidence, others, query = _HEADINGS[reply.language]
    if reply.answers[0].case:
        print(f"{one_line('; '.join(reply.about))}\n")
    rows = [
        {
            "": a.position,
            answer: a.text if a.case else a.statement,
            scope: a.scope,
            case: a.case,
            evidence: None if a.is_its_own_quote else a.evidence[0],
        }
        for a in reply.answers
    ]
    print_filled(rows)
    if reply.other_cases:
        print(f"\n{others}: {one_line('; '.join(reply.other_cases[:5]))}")
    print(f"\n{query}:\n{indent(str(reply.query), '    ')}", end="")


def diagnose(
    context: Context,
    alarm: Annotated[list[str], Argument(help='An alarm message, such as "F/CTL SEC 1 FAULT".')],
    store: options.Store = DEFAULT_STORE,
    scope: _Scope = None,
    form: options.Format = Form.table,
) -> None:
    """Rank the suspects for an alarm, each with its sentence, and give past cases of it."""
    diagnosis = graph_at(store, context).diagnose(" ".join(alarm), scope)
    if form is Form.json:
        print_json(diagnosis.to_json())
    else:
        _print_diagnosis(diagnosis)
    if not diagnosis.entities and not diagnosis.cases:
        say("The alarm names no entity of the graph, so there are no suspects.")
    elif not diagnosis.suspects and not diagnosis.cases:
        say("No accepted fact points to a suspect.")


def scenario(
    context: Context,
    name: Annotated[
        list[str] | None, Argument(help="A condition, a heading or an article, in any words.")
    ] = None,
    store: options.Store = DEFAULT_STORE,
    form: options.Format = Form.table,
) -> None:
    """List the scenarios, or show who does what, and in which order, in the closest one."""
    graph = graph_at(store, context)
    if not name:
        counts = graph.scenarios()
        if form is Form.json:
            print_json([{"name": each, "facts": count} for each, count in counts.items()])
        else:
            print_table(["scenario", "facts"], counts.items())
        return
    found = graph.scenario(" ".join(name))
    if not found.names:
        say("No scenario is close to that. `ontokeel scenario` lists them.")
    if form is Form.json:
        print_json([fact.to_json() for fact in found.facts])
    elif found.names:
        print(f"{one_line('; '.join(found.names))}\n")
        _print_acts(found.acts) if found.acts else print_facts(found.facts)


def _print_diagnosis(diagnosis: "Diagnosis") -> None:
    if diagnosis.entities:
        print(f"The alarm names: {one_line(', '.join(diagnosis.entities))}\n")
    rows = [
        (rank, f"{s.name} ({s.scope})" if s.scope else s.name, s.reason, s.evidence[0])
        for rank, s in enumerate(diagnosis.suspects, 1)
    ]
    if rows:
        print_table(["", "suspect", "why", "evidence"], rows)
    for case in diagnosis.cases:
        print(f"\nPast case {one_line(case.case)}: {one_line(case.matched)}")
        for relation, answers in case.told.items():
            for each in answers:
                place = f" {each.position}" if each.position else ""
                print(f"    {relation}{place}: {one_line(each.text)}")


def _print_acts(acts: Sequence["Act"]) -> None:
    relations = sorted({name for act in acts for name in act.relations})
    rows = [
        {
            "": number,
            "who": ", ".join(act.actors),
            "modality": act.modality,
            "act": act.verb,
            **{name: ", ".join(act.relations.get(name, ())) for name in relations},
            "rule": act.evidence[0]
            if number == 1 or acts[number - 2].place[:3] != act.place[:3]
            else "",
        }
        for number, act in enumerate(acts, 1)
    ]
    print_filled(rows)
