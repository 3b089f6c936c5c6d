"""The fault domain, with its bundled models."""

import pytest

from ontokeel import KnowledgeGraph, OntokeelError, predict
from tests.conftest import ROOT

EXAMPLES = ["fault-cases.csv", "fault-cases-zh.csv", "hydraulic-system.md"]


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    graph = KnowledgeGraph(tmp_path_factory.mktemp("faults") / "store", root=ROOT / "examples")
    assert graph.extract([ROOT / "examples" / name for name in EXAMPLES], "phm").exit_code == 0
    return graph


def rows(graph, query):
    return [tuple(row.values()) for row in graph.query(query)]


def faults(project, text, name="a.txt", **options):
    project.extract(name, text, "phm", extractor="hybrid", **options)
    return {f.object for f in project.graph.facts() if f.predicate == "hasFault"}


def test_plain_sparql_gives_a_faults_steps_in_order_with_their_row(graph):
    query = """SELECT ?position ?step ?row ?date ?tail ?station {
        ?fault rdfs:label "left brake dragging"@en ; phm:resolvedBy ?node ; phm:inCase ?case .
        ?node phm:position ?position ; rdfs:label ?step .
        ?case phm:date ?date ; phm:aircraft/rdfs:label ?tail ; column:Station ?station .
        [] rdf:subject ?fault ; rdf:object ?node ; ok:evidence/ok:row ?row .
    } ORDER BY ?position"""
    assert rows(graph, query) == [
        ("1", "Replaced the left brake.", "6", "2024-04-15", "N415KT", "PHX"),
        ("2", "Bled the brake line.", "6", "2024-04-15", "N415KT", "PHX"),
    ]


def test_no_relation_crosses_from_one_case_to_another(graph):
    query = "ASK { ?a ?p ?b ; phm:inCase ?one . ?b phm:inCase ?other FILTER (?one != ?other) }"
    assert graph.query(query).boolean is False


def test_synonyms_and_abbreviations_give_one_part_and_one_fault_mode(graph):
    counts = rows(graph, "faults-by-part")
    assert {("hydraulic pump", "leak", "2"), ("液压灯", "不亮", "2")} <= set(counts)


def test_the_ready_queries_count_and_list(graph):
    assert [row[:2] for row in rows(graph, "faults-by-month")] == [
        ("2024-03", "5"),
        ("2024-04", "5"),
        ("2024-05", "5"),
    ]
    assert [row[:2] for row in rows(graph, "open-cases")] == [
        ("B-6215", "2024-05-27"),
        ("N433KT", "2024-05-30"),
    ]
    assert ("hydraulic system", "hydraulic pump", "hydraulic pressure") in rows(
        graph, "equipment-tree"
    )
    with pytest.raises(OntokeelError, match="Did you mean open-cases"):
        graph.query("open-case")


def test_a_manual_gives_the_tree_and_no_case(graph):
    assert rows(graph, "SELECT (COUNT(*) AS ?n) { [] a phm:Case }") == [("15",)]


def test_a_pronoun_means_the_part_of_its_own_case(project):
    text = "Text\nThe crew reported a noise from the boost pump. It was leaking.\nIt was cracked."
    assert faults(project, text, "a.csv", min_confidence=0.5) - {"boost pump noise"} == {
        "boost pump leaking"
    }


def test_a_chinese_pronoun_is_resolved(project):
    assert "燃油泵漏油" in faults(project, "航后检查燃油泵。发现该部件漏油。", min_confidence=0.5)


def test_a_fault_that_is_ruled_out_is_none(project):
    assert faults(project, "The pump was noisy. Checked the pump for leaks, no cracks noted.") <= {
        "pump noisy"
    }
    assert not project.holds(
        "?f a phm:Fault ; phm:faultMode/rdfs:label ?m FILTER (STR(?m) IN ('leak', 'crack'))"
    )


def test_paragraphs_of_prose_are_cases_of_their_own(project):
    text = "The fuel pump is leaking. Replaced the seal.\n\nThe door is stuck. Adjusted the latch."
    faults(project, text)
    assert [
        each.text for each in project.graph.ask("how to fix the leaking fuel pump").answers
    ] == ["Replaced the seal."]


def test_a_new_row_above_changes_no_other_case(project):
    row = "The fuel pump is leaking. Replaced the seal.\n"
    faults(project, f"Text\n{row}", "a.csv")
    before = {fact.id for fact in project.graph.facts()}
    faults(project, f"Text\nThe cargo door will not close.\n{row}", "a.csv")
    assert before < {fact.id for fact in project.graph.facts()}
    project.graph.remove(project.folder / "a.csv")
    assert project.triples() == []


def test_columns_can_be_named_and_a_bad_date_is_quarantined(project):
    project.write("a.csv", "When,Ship,Log\nsoon,N1AB,The fuel pump is leaking badly today.")
    done = project.run(
        "extract", "a.csv", "--domain", "phm", "--column", "date=when", "--column", "aircraft=Ship"
    )
    [held] = [each for each in project.graph.facts("quarantined") if each.predicate == "date"]
    assert (done.code, held.object, held.reasons) == (1, "soon", ["This is no valid date."])
    assert project.holds("[] phm:aircraft/rdfs:label 'N1AB'@en")


def test_doubtful_merges_are_proposed_and_not_made(project):
    names = ["compressor", "compresor", "left aileron", "right aileron"]
    faults(project, "Text\n" + "".join(f"The {name} is cracked.\n" for name in names), "a.csv")
    assert [{m.one, m.other} for m in project.graph.doubtful_merges()] == [
        {"compressor", "compresor"}
    ]


def test_a_role_depends_on_the_case_and_on_nothing_else():
    texts = ["The left brake was dragging.", "Found the return spring broken."]
    together = [each.role for each in predict(texts, "phm", cases=["a", "a"])]
    apart = [each.role for each in predict(texts, "phm", cases=["a", "b"])]
    assert (together, apart[1]) == (
        ["Phenomenon", "Cause"],
        next(predict(texts[1:], "phm", cases=["c"])).role,
    )


@pytest.mark.parametrize(
    ("domain", "text", "cause"),
    [
        (
            "flight-control",
            "液压作动筒驱动方向舵。",
            "it is in Chinese, and the model reads English",
        ),
        ("phm", "La pompe du circuit vert fuit dans la soute.", "neither English nor Chinese"),
        ("phm", "Гидравлический насос течёт.", "neither English nor Chinese"),
    ],
)
def test_text_in_another_language_is_reported_and_not_extracted(project, domain, text, cause):
    report = project.extract(
        "a.txt", f"The actuator of the pump is leaking.\n\n{text}", domain, extractor="hybrid"
    )
    assert (report.exit_code, report.sentences) == (1, 1)
    assert cause in report.skipped[0].reason


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        (
            "how to fix the hydraulic light out on N412KT",
            [
                "Checked the circuit breaker of the indicator.",
                "Replaced the lamp holder.",
                "Tested the light with good results.",
            ],
        ),
        (
            "B-6201的液压指示灯不亮怎么排除？",
            ["检查指示灯的跳开关。", "更换灯座。", "通电测试正常。"],
        ),
        ("Why would the APU not start?", ["排查发现起动机碳刷磨损。"]),
        ("What does the reservoir contain?", ["relief valve", "sight glass"]),
        ("Which aircraft had a dragging left brake?", ["N415KT"]),
    ],
)
def test_a_question_is_answered_from_one_case(graph, question, answers):
    reply = graph.ask(question)
    assert [each.text for each in reply.answers] == answers
    assert all(each.evidence for each in reply.answers) and graph.query(reply.query)
    assert all(
        each.text in each.evidence[0].quote for each in reply.answers if each.text[-1] in ".。"
    )


@pytest.mark.parametrize(
    ("question", "outcome"),
    [
        ("How to fix a dragging right brake?", "no-node"),
        ("How to fix a cracked hydraulic pump?", "no-node"),
        ("How to fix a leaking coffee maker?", "no-node"),
        ("Why was number 1 engine vibration high?", "no-node"),
        ("How was the cracked windshield fixed?", "no-relation"),
    ],
)
def test_a_case_that_is_only_similar_is_no_answer(graph, question, outcome):
    assert graph.ask(question).outcome == outcome


def test_diagnose_gives_past_cases_and_their_fixes(graph):
    [case] = graph.diagnose("BRAKES L BRAKE DRAGGING").cases
    assert [each.text for each in case.told["resolvedBy"]] == [
        "Replaced the left brake.",
        "Bled the brake line.",
    ]


def test_a_bare_name_is_not_taken_for_another_part(project):
    manual = "The fuel system has a boost pump.\n\nThe water system has a pump."
    project.extract("a.md", manual, "phm", extractor="hybrid")
    project.extract(
        "b.md", "The left main tire was flat. The other tire was worn.", "phm", extractor="hybrid"
    )
    assert "water system hasPart pump" in project.facts()
    assert not [fact for fact in project.facts() if "left main tire worn" in fact]


@pytest.mark.parametrize(
    "log",
    [
        "The galley oven was inoperative.\n\nThe nose tire was worn. Replaced the nose tire.",
        "The galley oven was inoperative. Replaced the oven.\nThe cabin crew reported that the "
        "reading light was flickering. Replaced the lamp.",
    ],
)
def test_the_records_of_a_log_do_not_share_their_steps(project, log):
    project.extract("a.txt", log, "phm", extractor="hybrid")
    reply = project.graph.ask("how to fix the galley oven")
    assert reply.about
    assert {each.text for each in reply.answers} <= {"Replaced the oven."}


def test_a_date_in_a_question_counts(graph):
    def faults(when):
        return {each.case for each in graph.ask(f"What faults did N412KT have {when}?").answers}

    assert faults("on 2024-03-02") == {"fault-cases.csv, row 2"}
    assert faults("in March") == {"fault-cases.csv, row 2", "fault-cases.csv, row 4"}
    assert faults("in 2019") == faults("in July") == set()


@pytest.mark.parametrize("alarm", ["HYD PUMP OVERHEAT", "NOSE BRAKE DRAGGING"])
def test_an_alarm_gives_no_case_of_another_part_or_fault(graph, alarm):
    assert graph.diagnose(alarm).cases == []
