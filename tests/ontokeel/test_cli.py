import json
import shutil
import subprocess
import sys

import pytest
from rdflib import Graph
from rdflib.compare import isomorphic

from tests.conftest import ROOT, Project
from tests.pdfs import SCAN, body, write_pdf

DOMAIN = ("--domain", "flight-control")
RULES = (*DOMAIN, "--extractor", "rules")
JSON = ("--format", "json")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("demo"))
    shutil.copyfile(ROOT / "examples/k200-flight-controls.pdf", project.folder / "manual.pdf")
    project.extraction = project.run("extract", "manual.pdf", *DOMAIN, *JSON)
    return project


def test_the_example_manual_goes_in_clean_and_the_counts_add_up(demo):
    counts = demo.extraction.json
    assert demo.extraction.code == 0
    assert (counts["documents"], counts["pages"], counts["skipped"]) == (1, 3, [])
    assert counts["proposed"] == counts["accepted"] + counts["quarantined"] + counts["rejected"]
    assert counts["accepted"] == len(demo.run("facts", *JSON).json) > 45
    assert (demo.folder / "ontokeel-report/report.html").is_file()


def test_every_quote_stands_at_its_offsets_in_the_stored_page(demo):
    query = """SELECT (COUNT(*) AS ?all)
        (SUM(IF(SUBSTR(?text, ?start + 1, ?end - ?start) = ?quote, 1, 0)) AS ?right) {
        ?evidence oa:hasSource ?document ; ok:page ?number ;
            oa:start ?start ; oa:end ?end ; oa:exact ?quote .
        ?page ok:pageOf ?document ; ok:page ?number ; ok:text ?text }"""
    [row] = demo.graph.query(query)
    evidence = [
        each
        for status in ("accepted", "quarantined")
        for fact in demo.graph.facts(status)
        for each in fact.evidence
    ]
    assert int(row["all"]) == int(row["right"]) == len(evidence)


def test_a_query_from_a_file_joins_facts_to_their_sentences(demo):
    rows = demo.run("query", ROOT / "examples/elac-controls.rq", "--format", "csv").out.splitlines()
    assert "ELAC 2,elevator,2,In normal operation ELAC 2 controls both elevators." in rows


def test_a_query_that_finds_nothing_names_the_terms_that_no_triple_has(demo):
    query = 'SELECT * { ?a fc:controls ?b ; rdfs:label "fc:no"^^xsd:string ; a fc:Computer . }'
    result = demo.run("query", query)
    assert (result.code, result.err) == (0, "ontokeel: No triple of the graph has fc:controls.\n")
    assert demo.run("query", "SELECT * { ?a fc:control ?a }").err == ""


def test_an_undeclared_prefix_is_named(demo):
    result = demo.run("query", "PREFIX a: <urn:a> SELECT * { _:b a:b 'c:d' ; phm:hasFault ?e }")
    assert result.code == 2
    assert "the prefix phm:, which is not declared" in result.err


def test_facts_have_the_published_keys(demo):
    fact = demo.run("facts", *JSON).json[0]
    assert set(fact) == {
        "id",
        "decided_by",
        "decided_at",
        "subject",
        "subject_iri",
        "predicate",
        "object",
        "object_iri",
        "status",
        "confidence",
        "modality",
        "reasons",
        "evidence",
    }
    assert set(fact["evidence"][0]) >= {"document", "page", "start", "end", "quote", "scenario"}


def test_diagnose_shows_suspects_with_their_sentences(demo):
    assert "The Slat Flap Control Computer" in demo.run("diagnose", "F/CTL SEC 1 FAULT").out
    assert demo.run("diagnose", "F/CTL", "SEC", "1", *JSON).json["entities"] == ["SEC 1"]


def test_each_export_is_the_same_graph_and_loads_back_to_the_same_triples(demo, project):
    graphs = []
    for form, name in [("turtle", "a.ttl"), ("nquads", "a.nt"), ("jsonld", "a.jsonld")]:
        assert demo.run("export", "--to", form, name).code == 0
        graphs.append(Graph().parse(demo.folder / name))
    assert all(isomorphic(graphs[0], other) for other in graphs[1:])

    assert project.run("load", demo.folder / "a.ttl", *DOMAIN).code == 0
    query = "SELECT ?s ?p ?o { ?s a fc:Item ; ?p ?o } ORDER BY ?s ?p ?o"
    assert list(project.graph.query(query)) == list(demo.graph.query(query))


def test_bad_files_are_named_and_the_others_go_in(project):
    project.write("docs/good.txt", "The ELAC controls the rudder.")
    project.write("docs/empty.pdf", "")
    project.write("docs/old.doc", "x")
    for ignored in ("logo.png", ".hidden.txt", "~$good.docx"):
        project.write(f"docs/{ignored}", "x")
    write_pdf(project.folder / "docs/part.pdf", [body("A motor drives the flap."), SCAN])
    done = project.run("extract", ".", *RULES, *JSON)
    assert done.code == 1
    assert [(each["document"], each["page"]) for each in done.json["skipped"]] == [
        ("docs/empty.pdf", None),
        ("docs/old.doc", None),
        ("docs/part.pdf", 2),
    ]
    assert "docs/part.pdf, page 2: it is scanned" in done.err
    assert project.facts() == {"ELAC control rudder", "motor drive flap"}
    assert project.run("extract", ".", *RULES, *JSON).json == done.json


def test_a_run_that_reads_nothing_exits_2_and_makes_no_store(project):
    write_pdf(project.folder / "scan.pdf", [SCAN])
    done = project.run("extract", "scan.pdf", *RULES)
    assert (done.code, "scanned" in done.err) == (2, True)
    assert not (project.folder / "ontokeel-store").exists()


def test_a_file_that_has_become_unreadable_keeps_its_earlier_facts(project):
    project.extract("a.txt", "The ELAC controls the rudder.")
    assert project.extract("a.txt", "").exit_code == 2
    assert project.facts() == {"ELAC control rudder"}


def test_prune_drops_only_deleted_files_of_the_folders_named(project):
    for name in ("in/a.txt", "in/b.txt", "other/c.txt"):
        project.extract(name, "The ELAC controls the rudder.")
    (project.folder / "in/b.txt").unlink()
    (project.folder / "other/c.txt").unlink()
    assert project.run("extract", "in", *RULES, "--prune", *JSON).json["pruned"] == ["in/b.txt"]
    assert project.run("remove", "other/c.txt", *JSON).json["removed"] == ["other/c.txt"]
    assert project.graph.documents() == ["in/a.txt"]


def test_settings_give_defaults_and_the_root_of_document_names(project):
    project.write("ontokeel.toml", 'domain = "flight-control"\nextractor = "rules"\nscope = "A320"')
    project.write("sub/a.txt", "The ELAC controls the rudder.")
    assert Project(project.folder / "sub").run("extract", "a.txt").code == 0
    assert project.graph.documents() == ["sub/a.txt"]
    assert project.holds('[] ok:scope "A320"')
    project.write("ontokeel.toml", 'domian = "flight-control"')
    assert "Did you mean domain" in project.run("facts").err


def test_predict_keeps_order_and_other_keys(project):
    lines = [{"id": 7, "text": "😀 The ELAC controls the elevators."}, {"id": 8, "text": ""}]
    project.write("a.jsonl", "\r\n".join(map(json.dumps, lines)))
    first, second = map(json.loads, project.run("predict", "a.jsonl", *DOMAIN).out.splitlines())
    assert [first["text"][each["start"] : each["end"]] for each in first["entities"]] == [
        "ELAC",
        "elevators",
    ]
    assert [(each["head"], each["tail"], each["label"]) for each in first["relations"]] == [
        (0, 1, "control")
    ]
    assert second == {"id": 8, "text": "", "entities": [], "relations": []}


def test_evaluate_fails_below_the_wanted_score(project):
    gold = {"text": "The ELAC is off.", "entities": [{"start": 4, "end": 8, "label": "Power"}]}
    project.write("a.jsonl", json.dumps(gold))
    done = project.run("evaluate", "a.jsonl", *RULES, "--min-f1", "0.5", *JSON)
    assert (done.code, done.json["entities"]["f1"]) == (1, 0)


def test_terminal_output_shows_markup_and_control_codes_as_text(project):
    project.extract("a.txt", "The ELAC controls the rudder in [bold]\x1b[2J.")
    out = project.run("facts").out
    assert "[bold]" in out
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("extract", "nothing.pdf", *DOMAIN), "nothing.pdf: no such file"),
        (("extract", "manual.pdf", *DOMAIN, "--min-confidence", "90"), "from 0 to 1"),
        (("extract", "manual.pdf", *DOMAIN, "--model", "."), "not a model folder"),
        (("load", "manual.pdf", *DOMAIN), "manual.pdf"),
        (("query", "SELECT ?x {"), "not valid SPARQL"),
        (("query", "missing.rq"), "no such file"),
        (("remove", "manuel.pdf"), "Did you mean manual.pdf"),
        (("export", "--to", "turtle", "no/folder.ttl"), "cannot be written"),
        (("diagnose", " "), "Give one alarm"),
        (("predict", "none.jsonl", *DOMAIN), "none.jsonl"),
    ],
)
def test_what_cannot_run_exits_2_with_its_cause(demo, arguments, cause):
    done = demo.run(*arguments)
    assert (done.code, done.out) == (2, "")
    assert cause in done.err


def test_a_query_starts_without_the_heavy_libraries(demo):
    command = [sys.executable, "-X", "importtime", *demo.command("query", "ASK {}", *JSON)[1:]]
    imports = subprocess.run(
        command, cwd=demo.folder, capture_output=True, text=True, check=True
    ).stderr
    modules = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "pyoxigraph" in modules
    assert modules.isdisjoint({"rdflib", "numpy", "pyshacl", "rich"})


def test_prune_keeps_an_unchanged_file_whose_name_is_spelt_otherwise_on_disk(project):
    project.write("docs/re\u0301sume\u0301.txt", "The ELAC controls the rudder.")
    for _ in range(2):
        folder = project.folder / "docs"
        report = project.graph.extract(folder, "flight-control", extractor="rules", prune=True)
    assert (report.pruned, project.facts()) == ([], {"ELAC control rudder"})


def test_shapes_that_are_named_hold_though_the_earlier_ones_are_forgotten(project):
    project.write("s.ttl", ":S sh:targetClass fc:Computer ; sh:path fc:control ; sh:maxCount 0 .")
    project.write("a.txt", "The ELAC controls the rudder.")
    project.write("flight-control/a.txt", "A folder with a bundled domain's name.")
    project.write("ontokeel.toml", 'domain = "flight-control"\nextractor = "rules"')
    below = Project(project.folder / "flight-control")
    assert below.run("extract", "../a.txt", "--forget-shapes", "--shapes", "../s.ttl").code == 1
