import json
from xml.etree import ElementTree

import lxml.html
import pytest
from rdflib import SH, Graph

from ontokeel import OntokeelError

FORMS = ["junit.xml", "report.html", "report.json", "report.sarif", "report.ttl"]
CLEAN = "The ELAC controls the rudder. "
LOOP = 'A cable drives the cable <script>alert("]]>\x07")</script> [here](there).'


def forms_of(project, text, **options):
    folder = project.folder / "report"
    report = project.extract("a b.txt", text, report=folder, **options)
    assert sorted(file.name for file in folder.iterdir()) == FORMS
    return report, {name: (folder / name).read_text("utf-8") for name in FORMS}


@pytest.mark.parametrize(
    ("text", "limit", "exit_code", "conforms"),
    [
        (CLEAN, 0.05, 0, True),
        (CLEAN + LOOP, 0.05, 1, False),
        (CLEAN + LOOP, 0.5, 0, False),
        ("It rains.", 0.05, 1, True),
        ("", 0.05, 2, True),
    ],
)
def test_the_five_forms_agree_with_the_exit_code(project, text, limit, exit_code, conforms):
    report, forms = forms_of(project, text, max_quarantined=limit)
    assert report.exit_code == exit_code
    assert bool(ElementTree.fromstring(forms["junit.xml"]).findall(".//failure")) == bool(exit_code)
    assert json.loads(forms["report.json"])["conforms"] == conforms
    assert [
        each.value for each in Graph().parse(data=forms["report.ttl"]).objects(None, SH.conforms)
    ] == [conforms]
    assert json.loads(forms["report.sarif"])["runs"][0]["invocations"][0]["exitCode"] == exit_code
    assert (
        "failed" in lxml.html.fromstring(forms["report.html"]).find(".//h1").text_content()
    ) == bool(exit_code)


def test_a_result_names_the_fact_the_rule_and_the_sentence_as_text(project):
    _, forms = forms_of(project, CLEAN + LOOP)
    page = lxml.html.fromstring(forms["report.html"])
    assert page.findall(".//script") == []
    assert "<script>" in page.find(".//q").text
    [result] = json.loads(forms["report.sarif"])["runs"][0]["results"]
    assert result["message"]["text"].startswith("cable drive cable: A relation joins two different")
    assert r"\[here\]" in result["message"]["text"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b.txt"},
        "region": {"charOffset": len(CLEAN), "charLength": len(LOOP)},
    }


def test_a_run_repeated_gives_the_same_bytes(project):
    text = f"{CLEAN}{LOOP} The valve has a rod. The rod has a valve."
    assert forms_of(project, text)[1] == forms_of(project, text)[1]


def test_a_baseline_excuses_what_it_lists_and_nothing_else(project):
    forms_of(project, LOOP)
    baseline = project.folder / "report/report.json"
    assert project.extract("a b.txt", CLEAN + LOOP, baseline=baseline).exit_code == 0
    assert (
        project.extract("a b.txt", f"A rod drives the rod. {LOOP}", baseline=baseline).exit_code
        == 1
    )


def test_a_run_that_cannot_be_done_leaves_no_passing_report(project):
    forms_of(project, CLEAN)
    with pytest.raises(OntokeelError):
        project.extract("a.txt", CLEAN, shapes="missing.ttl", report=project.folder / "report")
    failure = ElementTree.parse(project.folder / "report/junit.xml").find(".//failure")
    assert "missing.ttl" in failure.get("message")


def test_a_run_that_breaks_off_leaves_no_passing_report(project):
    def fail(what, share):
        raise MemoryError

    folder, arguments = project.folder / "r", ("a.txt", "--domain", "flight-control")
    project.extract("a.txt", CLEAN, report=folder)
    with pytest.raises(MemoryError):
        project.extract("a.txt", CLEAN * 2, report=folder, progress=fail)
    report = json.loads((folder / "report.json").read_bytes())
    assert (report["exit_code"], report["conforms"]) == (2, False)

    project.extract("a.txt", CLEAN, report=folder)
    assert project.run("extract", *arguments, "--report", "r", "--column", "date").code == 2
    assert json.loads((folder / "report.json").read_bytes())["exit_code"] == 2


def test_a_baseline_excuses_a_skipped_file_only_for_the_same_cause(project):
    def run(content, **options):
        project.write("docs/a.txt", CLEAN)
        project.write("docs/b.docx", content)
        folder = project.folder / "docs"
        return project.graph.extract(folder, "flight-control", extractor="rules", **options)

    run("", report=(baseline := project.folder / "r"))
    assert [run(content, baseline=baseline).exit_code for content in ("", "junk")] == [0, 1]


def test_a_document_that_has_become_unreadable_is_said_to_keep_its_facts(project):
    project.extract("a.txt", CLEAN)
    assert "earlier version stay" in project.extract("a.txt", "").notes[0]
