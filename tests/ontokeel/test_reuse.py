import json
import re
import shutil

import pytest

from ontokeel import KnowledgeGraph, OntokeelError, train_keyphrases
from tests.conftest import ROOT, Project

ICE = (
    "The engine quit in the descent on a damp day with the carburetor heat off, and later ran well."
)
STOCK = "The Board thanks all who helped with this inquiry."


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("reuse"))
    shutil.copytree(ROOT / "examples/reports", project.folder / "reports")
    assert project.run("reuse", "index", "reports").code == 0
    return project


@pytest.mark.parametrize("ranker", ["fused", "ibm1", "tfidf", "tfidf+ibm1", "nearest"])
def test_each_ranker_finds_the_finding_of_a_like_case(library, ranker):
    [first] = library.graph.reuse.suggest(ICE, top=1, ranker=ranker)
    assert (first.report, first.evidence.row) == ("KA-102", 2)
    assert "carburetor" in [each.problem for each in first.words]


def test_a_suggestion_is_word_for_word_and_has_its_source(library):
    done = library.run(
        "reuse", "suggest", "A jet aquaplaned off a flooded runway.", "--format", "json"
    )
    first = done.json["suggestions"][0]
    text, place = (library.folder / "reports/KA-201.md").read_text(), first["evidence"]
    assert first["text"] == text[place["start"] : place["end"]]
    assert (first["report"], first["text"][:20]) == ("KA-201", "The tyres aquaplaned")
    scores = [each["score"] for each in done.json["suggestions"]]
    assert (len(scores), scores) == (10, sorted(scores, reverse=True))


def test_one_report_gives_its_findings_and_not_its_safety_actions(library):
    found = library.graph.reuse.suggest("The spoilers stayed down.", from_report="ka-201.md")
    assert [each.report for each in found] == ["KA-201"] * 4
    assert found[0].text == "The ground spoilers were not armed. This delayed effective braking."


def test_candidates_are_all_ranked_and_come_back_unchanged(library):
    candidates = ["  A collision\twith a DEER. ", "", "Carburetor ice.", "Carburetor ice.", "结冰"]
    records = {"id": 7, "problem": ICE, "candidates": candidates}, {"problem": ICE}
    done = library.run("reuse", "suggest", "--input", library.write("new.jsonl", lines(*records)))
    given, whole = map(json.loads, done.out.splitlines())
    texts = [each["text"] for each in given["suggestions"]]
    assert (given["id"], texts[0], sorted(texts)) == (7, "Carburetor ice.", sorted(candidates))
    assert (whole["id"], whole["suggestions"][0]["report"]) == (2, "KA-102")


def test_analysts_can_query_the_reports(library):
    rows = [r for r in library.graph.query("findings-by-report") if r["report"] == "KA-201"]
    assert [(row["heading"][:14], int(row["position"])) for row in rows] == [
        *(("Findings as to", number) for number in (1, 2, 3, 1)),
        ("Safety action", 1),
    ]
    assert library.holds(
        '[] rdfs:label "KA-102"@en ; rpt:hasKeyphrase/rdfs:label "carburetor heat"@en'
    )
    assert library.graph.validate().conforms


def test_indexing_again_changes_nothing(library):
    before = library.triples()
    library.graph.reuse.index(library.folder / "reports")
    assert library.triples() == before


def test_a_damaged_file_of_what_was_learnt_is_made_anew(library):
    before, store = library.graph.reuse.suggest(ICE), library.folder / "ontokeel-store"
    [learnt] = store.rglob("reuse.npz")
    learnt.write_bytes(learnt.read_bytes()[:999])
    assert KnowledgeGraph(store).reuse.suggest(ICE) == before


def test_a_removed_report_is_no_longer_suggested(project):
    for name, problem, solution in [("a", ICE, "Carburetor ice."), ("b", "A deer.", "A deer hit.")]:
        record = {"id": name, "problem": problem, "solution": solution}
        project.graph.reuse.index(project.write(f"{name}.jsonl", lines(record)))
    assert [each.report for each in project.graph.reuse.suggest(ICE)] == ["a", "b"]
    project.graph.remove(project.folder / "a.jsonl")
    assert [each.report for each in project.graph.reuse.suggest(ICE)] == ["b"]
    project.graph.remove(project.folder / "b.jsonl")
    with pytest.raises(OntokeelError, match="library is empty"):
        project.graph.reuse.suggest(ICE)


def test_near_duplicates_are_folded_but_never_a_denial_and_stock_is_left_out(project):
    findings = {
        "a": "The main fuel tank was checked for water before the flight.",
        "b": "The main fuel tank was checked for water before flight!",
        "c": "The main fuel tank wasn't checked for water before the flight.",
        "d": "The main fuel tank was unchecked for water before the flight.",
    }
    problem = "Water in the main fuel tank stopped the engine in flight."
    records = ({"id": k, "problem": problem, "solution": [v, STOCK]} for k, v in findings.items())
    project.graph.reuse.index(project.write("a.jsonl", lines(*records)))
    found = project.graph.reuse.suggest(problem)
    assert sorted(sorted([each.report, *each.also_in]) for each in found) == [
        ["a", "b"],
        ["c"],
        ["d"],
    ]


def test_a_report_without_findings_is_skipped_with_its_headings(project):
    project.write(
        "in/a.md",
        "# Summary\n\nThe engine stopped in flight.\n\n# What we learnt\n\nThe tanks were dry.",
    )
    project.write(
        "in/b.jsonl",
        lines({"id": "b", "problem": ICE, "solution": "Ice."}, {"id": "c", "problem": ICE}),
    )
    done = project.run("reuse", "index", "in", "--format", "json")
    assert (done.code, [each["document"] for each in done.json["skipped"]]) == (
        1,
        ["in/a.md", "in/b.jsonl"],
    )
    assert "Summary; What we learnt" in done.err
    assert "c has no solution" in done.err

    [turtle] = re.findall(r"```turtle\n(.*?)```", (ROOT / "docs/reuse.md").read_text(), re.S)
    project.graph.reuse.index(project.folder / "in/a.md", domain=project.write("ours.ttl", turtle))
    assert project.graph.reuse.suggest(ICE, from_report="a")[0].text == "The tanks were dry."


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["suggest", " . "], "description is empty"),
        (["suggest"], "description is empty"),
        (["suggest", "发动机在下降中停车"], "not in English"),
        (["suggest", ICE, "--store", "none"], "library is empty"),
        (["suggest", ICE, "--from-report", "KA-209"], "no such report"),
        (["keyphrases", "2021/KA-201"], "no such report"),
        (["suggest", "--input", "reports/KA-201.md"], "KA-201.md:1"),
        (["alignments", "zeppelin"], "zeppelin"),
        (["evaluate", "--folds", "50"], "11 report(s)"),
    ],
)
def test_bad_input_is_named(library, arguments, cause):
    done = library.run("reuse", *arguments)
    assert (done.code, done.out) == (2, "")
    assert cause in done.err


def test_a_held_out_report_is_not_learnt_from(library):
    scores = library.graph.reuse.evaluate(library.folder / "reports/KA-201.md")
    assert (scores.held_out, scores.candidates, scores.tuned_on) == (1, 11, 0)
    assert scores.rankers["fused"].overlap <= scores.best_possible_overlap < 0.3
    assert scores.rankers["nearest"].leave_one_in == 1
    assert library.graph.reuse.evaluate(folds=3).held_out == 11


def test_a_trained_keyphrase_model_is_used(project):
    things = ["wing spar", "fuel pump", "tail skid", "door seal", "trim tab", "oil cooler"]
    story = "Yesterday the crew walked around in bright sunshine, and saw damage at the {}."
    examples = ({"text": story.format(each), "keyphrases": [each]} for each in things)
    train_keyphrases(project.write("k.jsonl", lines(*examples)), project.folder / "k.json")
    record = {"id": "a", "problem": story.format("pitot mast"), "solution": "A cart hit it."}
    path = project.write("a.jsonl", lines(record))
    project.graph.reuse.index(path, keyphrase_model=project.folder / "k.json")
    assert project.graph.reuse.keyphrases("a")[0].text == "pitot mast"


def test_real_reports_show_their_alignments_and_cooccurrences(project, data):
    real = (data / "reports/ntsb-2008-2012.jsonl").read_text(encoding="utf-8").splitlines()
    project.graph.reuse.index(project.write("a.jsonl", "\n".join(real[:250])))
    assert "temperature" in [
        each.problem for each in project.graph.reuse.alignments("icing", top=15)
    ]
    [pair] = project.graph.reuse.cooccurrences("aviation", top=1)
    assert {pair.word, pair.other} & {"federal", "administration"}
