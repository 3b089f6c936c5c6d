"""The dispatch domain, with its bundled models."""

import pytest

from extractors.opening import open_extractor
from kg.schema import Schema
from ontokeel import KnowledgeGraph
from tests.conftest import ROOT

PROHIBITIONS = [
    ("The System Operator shall not reclose the breaker.", "reclose"),
    ("The Generator Operator must never disable the voltage regulator.", "disable"),
    ("No Transmission Operator shall remove a line from service without notice.", "remove"),
    ("Do not open the disconnector under load.", "open"),
    ("Under no circumstances shall the dispatcher energize a faulted cable.", "energize"),
    ("The Balancing Authority is not permitted to shed load for economic reasons.", "shed"),
    ("The field operator is prohibited from closing the earthing switch.", "closing"),
    ("It is forbidden for the operator to bypass the interlock.", "bypass"),
    ("Neither the dispatcher nor the operator may close the tie breaker.", "close"),
    ("The operator shall report the trip but shall not reset the relay.", "reset"),
    ("The operator shall not open or close the bus coupler.", "close"),
    ("The operator shall not, except in an Emergency, trip the generator.", "trip"),
    ("The dispatcher shall refrain from switching the reactor.", "switching"),
    ("Operators cannot isolate the transformer during a storm.", "isolate"),
    ("Closing the breaker by the operator is prohibited.", "Closing"),
    ("The operator shall not do any of the following: open the breaker.", "open"),
    ("严禁带负荷拉合隔离开关。", "拉合"),
    ("值班调度员不得擅自停用母线保护。", "停用"),
    ("运行人员应汇报调度，不准合上断路器。", "合上"),
    ("运行人员不得有下列行为：拆除接地线。", "拆除"),
    ("雷雨时，禁止运行人员操作户外刀闸。", "操作"),
]


@pytest.fixture(scope="module", params=["hybrid", "rules"])
def extractor(request):
    return open_extractor(Schema.load("dispatch"), request.param)


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    graph = KnowledgeGraph(tmp_path_factory.mktemp("dispatch") / "store", root=ROOT / "examples")
    assert graph.extract(ROOT.glob("examples/*-rules*.md"), "dispatch").exit_code == 0
    return graph


@pytest.mark.parametrize(("text", "verb"), PROHIBITIONS)
def test_a_prohibition_is_never_a_duty(extractor, text, verb):
    [labelled] = extractor.label([text])
    acts = [
        at
        for at, m in enumerate(labelled.entities)
        if (m.label, labelled.words_of(at)) == ("Operation", verb)
    ]
    assert {labelled.entities[at].modality for at in acts} <= {"forbidden"}
    assert not [
        link for link in labelled.relations if link.label == "performs" and link.tail in acts
    ]
    assert acts or extractor.name == "rules"


@pytest.mark.parametrize(
    ("text", "modalities"),
    [
        (
            "If the breaker cannot be opened, the operator shall notify the dispatcher.",
            ["required"],
        ),
        ("No later than noon, the dispatcher shall issue the Operating Plan.", ["required"]),
        ("运行人员不得合上断路器，应汇报值班调度员。", ["forbidden", "required"]),
        ("值班调度员可以启动发电机。", ["permitted"]),
    ],
)
def test_a_duty_or_a_permission_is_no_prohibition(extractor, text, modalities):
    [labelled] = extractor.label([text])
    assert [each.modality for each in labelled.entities if each.modality][
        -len(modalities) :
    ] == modalities


def test_the_rules_alone_relate_by_class_order_and_cue(project):
    project.extract("a.txt", "省调值班调度员应按照操作票先拉开断路器，再向地调汇报。", "dispatch")
    assert project.facts() >= {
        "省调值班调度员 memberOf 省调",
        "省调值班调度员 performs 拉开 [required]",
        "拉开 actsOn 断路器 [required]",
        "拉开 governedBy 操作票 [required]",
        "拉开 precedes 汇报 [required]",
        "汇报 directedTo 地调 [required]",
    }


def test_a_ban_with_no_actor_and_no_object_is_kept_as_forbidden(project):
    project.extract("a.txt", "严禁强送。", "dispatch")
    assert [(fact.subject, fact.modality) for fact in project.graph.facts()] == [
        ("强送", "forbidden")
    ]


def test_the_gate_lets_nobody_perform_a_forbidden_act(project):
    turtle = """@prefix dsp: <https://w3id.org/ontokeel/dispatch#> .
        :operator a dsp:Personnel ; dsp:performs :close .
        :close a dsp:Operation ; dsp:modality "forbidden" ."""
    project.load("a.ttl", turtle, "dispatch")
    assert project.facts("quarantined") == {"operator performs close [forbidden]"}


def test_two_rules_with_one_verb_are_two_acts_and_unless_stays(graph):
    assert (
        len(list(graph.query('SELECT ?act { ?act a dsp:Operation ; rdfs:label "拉开"@zh }'))) == 3
    )
    conditions = {row["condition"] for row in graph.query("prohibitions")}
    assert "unless the System Operator approves" in conditions


@pytest.mark.parametrize(
    "name", ["non-full-phase operation of a breaker", "开关非全相运行", "第八条"]
)
def test_a_scenario_gives_its_acts_in_order_in_either_language(graph, name):
    acts = graph.scenario(name).acts
    assert [(act.actors, act.verb, act.evidence[0].article) for act in acts] == [
        (["运行人员"], "拉开", "第八条"),
        (["运行人员"], "汇报", "第八条"),
        (["省调值班调度员"], "通知", "第八条"),
    ]


def test_a_scenario_that_is_not_there_gives_nothing(graph):
    assert graph.scenario("non-full-phase operation of a generator").facts == []
    assert {"断路器发生非全相运行", "transformer trips"} <= graph.scenarios().keys()


def test_a_stated_order_overrules_that_of_the_words(project):
    project.extract("a.txt", "合上断路器前，应检查隔离开关。", "dispatch")
    query = "SELECT ?thing { [] dsp:position ?n ; dsp:actsOn/rdfs:label ?thing } ORDER BY ?n"
    assert [row["thing"] for row in project.graph.query(query)] == ["隔离开关", "断路器"]


@pytest.mark.parametrize(
    ("question", "starts"),
    [
        ("母线失压时不能做什么？", ["运行人员 不得 强送"]),
        (
            "What must be done when the busbar has a loss of voltage?",
            ["运行人员 must 检查", "运行人员 must not 强送"],
        ),
        ("Who notifies the Reliability Coordinator?", ["system operator must notify"]),
        ("Who does the Reliability Coordinator notify?", []),
        ("110千伏变电站归谁管？", ["地调"]),
    ],
)
def test_an_answer_shows_each_act_with_its_modality(graph, question, starts):
    assert [each.text.partition(" (")[0] for each in graph.ask(question).answers] == starts


@pytest.mark.parametrize(
    ("name", "text", "is_clear"),
    [
        (
            "a.md",
            "The operator shall not:\n\n(a) open the breaker;\n\n(b) close the disconnector.",
            True,
        ),
        ("a.txt", "运行人员不得进行下列操作。\n（一）合上母联开关；\n（二）拉开断路器。", True),
        (
            "a.txt",
            "The operator must not\n(a) open the breaker, or\n(b) close the disconnector.",
            True,
        ),
        ("a.md", "R1. The operator shall not:\n\nR1.1. Open the breaker.", True),
        (
            "a.md",
            "The following are prohibited. Each is serious.\n\n1. The operator opens the breaker.",
            True,
        ),
        ("a.md", "运行人员严禁下列行为：\n\n合上母联开关；\n\n拉开断路器。", False),
        ("a.md", "## 严禁下列操作\n\n1. 运行人员带负荷拉开隔离开关。", False),
        ("a.md", "## Prohibited actions\n\nThe operator opens the disconnector under load.", False),
        ("a.md", "The operator shall not:\n\n- Open the tie breaker. Close the tie switch.", False),
    ],
)
def test_a_ban_above_its_acts_never_leaves_them_duties(project, name, text, is_clear):
    project.extract(name, text, "dispatch", extractor="hybrid")
    accepted, doubted = project.graph.facts(), project.graph.facts("quarantined")
    assert {fact.modality for fact in (*accepted, *doubted)} - {None} == {"forbidden"}
    assert accepted or not is_clear


@pytest.mark.parametrize(
    ("text", "modality"),
    [
        ("The operator shall not fail to notify the dispatcher.", "required"),
        ("The operator need not notify the dispatcher.", "permitted"),
        ("值班员不用汇报调度员。", "permitted"),
    ],
)
def test_a_negation_that_bans_nothing_is_no_ban(extractor, text, modality):
    [labelled] = extractor.label([text])
    assert [each.modality for each in labelled.entities if each.modality][-1] == modality


def test_the_opposite_condition_is_never_the_answer(project):
    rules = """If the frequency is below 49.8 Hz, the dispatcher shall start the reserve unit.

If the transformer trips, the operator shall notify the dispatcher.
Otherwise, the operator shall reset the relay.

第二条 1号主变跳闸时，运行人员应投入2号主变。

第十二条 断路器非全相运行时，运行人员应拉开断路器。"""
    project.extract("a.md", rules, "dispatch", extractor="hybrid")

    def verbs(name):
        return [act.verb for act in project.graph.scenario(name).acts]

    assert (verbs("frequency below 49.8 Hz"), verbs("频率高于49.8赫兹")) == (["start"], [])
    assert (verbs("transformer trips"), verbs("第二条"), verbs("断路器全相运行")) == (
        ["notify"],
        ["投入"],
        [],
    )
    assert project.graph.ask("1号主变跳闸时应该做什么？").answers
    for question in [
        "What must the dispatcher do if the frequency is above 49.8 Hz?",
        "What must the operator do if the transformer does not trip?",
        "2号主变跳闸时应该做什么？",
    ]:
        assert project.graph.ask(question).answers == []


@pytest.mark.parametrize("question", ["What is forbidden?", "禁止做什么？"])
def test_all_bans_are_given_however_many(project, question):
    bans = "".join(f"第{n}条 值班员不得拉开{n}号断路器。\n\n" for n in range(1, 121))
    project.extract("a.txt", f"{bans}第200条 值班员应检查母线。", "dispatch")
    assert [each.modality for each in project.graph.ask(question).answers] == ["forbidden"] * 120
