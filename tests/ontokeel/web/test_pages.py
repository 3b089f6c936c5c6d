"""Each page, in real Chromium."""

import ast
import json
import os
import re

import pytest

from ontokeel.web.pages import PAGES
from ontokeel.web.pages.visit import chinese
from tests.conftest import ROOT
from tests.ontokeel.web.conftest import serving

expect = pytest.importorskip("playwright.sync_api").expect
MARKUP = "<img src=x onerror=alert(1)>"


def click(page, name):
    page.get_by_role("button", name=name).first.click()


def choose(page, label, option):
    page.get_by_label(label).first.click()
    page.get_by_role("option", name=option, exact=True).click()
    expect(page.get_by_role("option")).to_have_count(0)


def downloaded(page, name):
    with page.expect_download() as download:
        click(page, name)
    return download.value.path().read_text("utf-8")


def test_each_page_of_an_empty_store_opens_in_both_languages(site, visit):
    page = visit(site, "/", locale="zh-CN")
    for each in PAGES:
        page.get_by_role("link", name=chinese().get(each.title, each.title), exact=True).click()
        expect(page.locator("[data-ready] h1")).to_have_text(chinese().get(each.title, each.title))
        expect(page.locator(".notice.bad")).to_have_count(0)
    click(page, "English")
    expect(page.locator("h1")).to_have_text("Ontology")


def test_all_that_the_pages_say_has_its_chinese():
    said = set()
    for path in (ROOT / "ontokeel/web/pages").glob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        docs = {node.value for node in nodes if isinstance(node, ast.Expr)}
        said |= {n.value for n in nodes if isinstance(n, ast.Constant) and n not in docs}
    words = {each for each in said if isinstance(each, str) and re.match("[A-Z][a-z ]", each)}
    assert words - chinese().keys() == {"English", "Label Studio", "Ctrl ↵", "Mod-Enter"}
    assert all(one.count("{}") == other.count("{}") for one, other in chinese().items())


def test_the_whole_loop_from_upload_to_training(project, visit):
    pytest.importorskip("torch")
    text = "The hydraulic actuator drives the rudder. The SEC controls the spoilers."
    with serving(project, "--domain", "flight-control", "--min-confidence", 1) as site:
        documents = visit(site, "/documents")

        def upload(content, runs):
            with documents.expect_file_chooser() as chooser:
                documents.locator(".drop").click()
            chooser.value.set_files(
                {"name": "m.txt", "mimeType": "text/plain", "buffer": content.encode()}
            )
            expect(documents.get_by_role("link", name="Validation report")).to_have_count(runs)

        upload(text, 1)
        expect(documents.locator(".run")).to_contain_text("0 accepted · 2 to review")

        page = visit(site, "/review")
        page.get_by_label("Your name").fill("Ada")
        page.locator("h1").click()
        for left in (1, 0):
            is_right = "rudder" in page.locator(".triple").inner_text()
            expect(page.locator(".mark.object")).to_have_text("rudder" if is_right else "spoilers")
            page.keyboard.press("a" if is_right else "r")
            expect(page.get_by_text(f"Quarantined in all: {left}")).to_be_visible()

        upload(f"The trim motor drives the screwjack. {text}", 2)
        expect(documents.locator(".run").first).to_contain_text(
            "1 accepted · 1 to review · 1 rejected"
        )
        assert project.facts() == {"hydraulic actuator drive rudder"}

        page.get_by_role("tab", name="Decisions").click()
        expect(page.locator(".decision").first).to_contain_text("Ada")
        lessons = project.write("lessons.jsonl", downloaded(page, "JSON lines"))
        with documents.expect_popup() as report:
            documents.get_by_role("link", name="Validation report").first.click()
        expect(report.value.locator("h1")).to_contain_text("passed")
        click(documents, "Remove")
        documents.get_by_role("dialog").get_by_role("button", name="Remove").click()
        expect(documents.get_by_text("No document yet.")).to_be_visible()

    records = map(json.loads, lessons.read_text("utf-8").splitlines())
    assert {r["text"][4:7]: len(r["relations"]) for r in records} == {"hyd": 1, "SEC": 0}
    files = ("--train", lessons, "--dev", lessons, "--out", "model", "--epochs", 1)
    assert project.run("train", "--domain", "flight-control", *files).code == 0
    assert (project.folder / "model/card.json").exists()


def test_a_fact_is_corrected_added_and_undone_by_keyboard(site, visit):
    project = site.project
    project.extract("a.txt", "The hydraulic actuator drives the rudder.", min_confidence=1)
    page = visit(site, "/review")
    page.keyboard.press("e")
    page.get_by_label("Object").fill("hydraulic actuator")
    page.keyboard.press("Enter")
    expect(page.get_by_text("never one with itself")).to_be_visible()
    page.get_by_label("Object").fill("elevator")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert project.facts() == {"hydraulic actuator drive elevator"}
    page.keyboard.press("u")
    expect(page.locator(".triple")).to_contain_text("rudder")

    page.keyboard.press("n")
    page.get_by_label("Subject").fill("yaw computer")
    choose(page, "Relation", "controls")
    page.get_by_label("Object").fill("rudder")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Added: yaw computer control rudder")).to_be_visible()
    assert project.facts() == {"yaw computer control rudder"}


def test_a_broken_rule_is_told_in_the_reviewers_language(site, visit):
    site.project.load("a.ttl", ":a a fc:Function ; fc:drive :b . :b a fc:Equipment .")
    expect(visit(site, "/review").locator(".notice")).to_contain_text("subject of 'drives' must")
    expect(visit(site, "/review", "zh-CN").locator(".notice")).to_contain_text("“驱动”的主语必须是")


def test_entities_are_merged_and_split(site, visit):
    site.project.extract(
        "a.txt", "The servo jack drives the rudder. The ram actuator drives the elevator."
    )
    page = visit(site, "/review?tab=entities")
    page.get_by_label("This name").fill("servo jack")
    page.get_by_label("means the same as").fill("ram actuator")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Merged:")).to_be_visible()
    assert "ram actuator drive rudder" in site.project.facts()
    page.get_by_label("Name", exact=True).fill("servo jack")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Split off:")).to_be_visible()
    assert "servo jack drive rudder" in site.project.facts()


def test_a_sentence_is_annotated_from_the_guess_with_what_the_ontology_allows(site, visit):
    page = visit(site, "/annotate")
    page.get_by_label("Type or paste").fill("😀 The trim motor drives the gizmo")
    click(page, "Open")
    expect(page.locator(".span")).to_have_text(["trim motor"])
    last = page.locator(".sentence div").last
    last.dblclick(position={"x": last.bounding_box()["width"] - 8, "y": 10})
    click(page, "equipment")
    expect(page.locator(".span")).to_have_text(["trim motor", "gizmo"])
    for at in (0, 1):
        page.locator(".span").nth(at).click()
        expect(page.locator(".picked")).to_have_count(at + 1)
    expect(page.locator(".picks")).not_to_contain_text("achieves")
    click(page, "trim motor · drives · gizmo")
    expect(page.locator(".link")).to_have_count(1)
    page.keyboard.press("s")
    expect(page.get_by_text("Saved")).to_be_visible()
    record = json.loads(downloaded(page, "JSON lines"))
    assert record["entities"][1] == {"start": 28, "end": 33, "label": "Equipment"}
    assert record["relations"] == [{"head": 0, "tail": 1, "label": "drive"}]
    assert "gizmo" in downloaded(page, "spo_list") and "from_id" in downloaded(page, "Label Studio")


def test_a_sentence_of_a_case_gets_its_role(project, visit):
    with serving(project, "--domain", "phm", "--extractor", "rules") as site:
        page = visit(site, "/annotate")
        page.get_by_label("Type or paste").fill("更换液压泵。")
        click(page, "Open")
        choose(page, "What the sentence tells", "troubleshooting step")
        page.locator(".actions").get_by_role("button").click()
        expect(page.get_by_text("Saved")).to_be_visible()
        assert project.graph.review.annotation("更换液压泵。")["role"] == "TroubleshootingStep"


def test_the_graph_is_searched_expanded_and_gives_evidence(examples, visit):
    page = visit(examples, "/explore")
    page.get_by_label("Search for").fill("elevators")
    expect(page.locator(".result").first).to_contain_text("control surface")
    page.locator(".result", has_text=re.compile("^elevatorcontrol")).click()
    graph = page.locator(".graph")
    graph.get_by_text("controls", exact=True).first.click()
    expect(page.locator(".side blockquote")).to_contain_text("ELAC 2 controls both elevators")
    graph.get_by_text("ELAC 2", exact=True).click()
    expect(graph.get_by_text("aileron", exact=True)).to_be_visible()

    page = visit(examples, "/explore")
    choose(page, "Scenario", "transformer trips")
    expect(page.locator(".graph").get_by_text("[forbidden] re-energize")).to_be_visible()


def test_a_hub_is_shown_a_page_at_a_time(site, visit):
    site.project.extract(
        "a.txt", " ".join(f"The trim motor drives rod {n}." for n in range(1, 900))
    )
    page = visit(site, f"/explore?iri={site.get('/api/search', q='trim')[0]['iri']}")
    expect(page.locator(".graph").get_by_text(re.compile(r"rod \d"))).to_have_count(25)
    click(page, "Show more")
    expect(page.locator(".graph").get_by_text(re.compile(r"rod \d"))).to_have_count(50)


def test_one_box_takes_an_alarm_a_question_and_a_scenario(examples, visit):
    page = visit(examples, "/ask")
    for words, shown in [
        ("F/CTL L+R ELEV FAULT", "Suspects"),
        ("how to fix the hydraulic light out", "Replaced the lamp holder."),
        ("transformer trips", "forbidden"),
        ("What does SEC 9 control?", "No such node"),
    ]:
        page.get_by_label("An alarm").fill(words)
        page.keyboard.press("Enter")
        expect(page.locator(".results")).to_contain_text(shown)


def test_past_findings_are_suggested(examples, visit):
    page = visit(examples, "/reuse")
    page.get_by_label("What happened").fill("The engine lost power, and the tanks were empty.")
    click(page, "Suggest")
    expect(page.locator(".results")).to_contain_text("fuel exhaustion")


def test_the_overview_has_status_history_charts_and_the_tree(examples, visit):
    page = visit(examples, "/")
    expect(page.locator(".chart").get_by_text("hydraulic pump")).to_be_visible()
    expect(page.locator(".q-tree").last).to_contain_text("elevator aileron computer")
    expect(page.locator(".tile").first).to_contain_text("N433KTOpen 1")
    page.locator(".tile").first.click()
    expect(page.locator("table").first.locator("tbody td:first-child")).to_have_text(["N433KT"] * 3)


def test_sparql_is_run_from_an_example_and_downloaded(examples, visit):
    page = visit(examples, "/query")
    click(page, "What does each acronym stand for?")
    expect(page.locator(".results")).to_contain_text("elevator aileron computer")
    assert "ELAC" in downloaded(page, "CSV")
    page.locator(".cm-content").fill("CLEAR ALL")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".notice")).to_contain_text("never writes")


def test_the_ontology_is_renewed_when_its_file_is_saved(project, visit):
    header = "<http://example.org/plant> a owl:Ontology . :Pump a owl:Class ."
    with serving(project, "--domain", project.write("plant.ttl", header)) as site:
        page = visit(site, "/ontology")
        shown = page.frame_locator("iframe").locator("h3")
        expect(shown).to_have_count(1)
        project.write("plant.ttl", f"{header} :Tank a")
        expect(page.locator(".notice")).to_contain_text("plant.ttl:")
        project.write("plant.ttl", f"{header} :Tank a owl:Class .")
        expect(shown).to_have_count(2)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such file names")
def test_markup_in_documents_stays_text(site, visit):
    site.project.load(
        f"{MARKUP}.ttl",
        f""":a a fc:System ; rdfs:label "{MARKUP}" ; fc:consistOf :b .
        :b a fc:Equipment ; rdfs:label "{{x|{MARKUP}}}" .""",
    )
    for path in ("/", "/documents", "/review", "/explore?iri=http://example.org/a", "/query"):
        page = visit(site, path)
        if path == "/query":
            click(page, "Run")
        expect(page.get_by_text(MARKUP).first).to_be_visible()
        assert page.locator("img[src=x]").count() == 0
