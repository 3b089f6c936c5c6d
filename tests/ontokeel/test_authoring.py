import lxml.html
import pytest
from rdflib import SKOS, Graph

from kg.ontology import bundled_domains
from ontokeel import (
    OntokeelError,
    check_ontology,
    diff_ontologies,
    find_terms,
    learn_ontology,
    new_ontology,
    ontology_docs,
)

PLANT = """
<http://example.org/> a owl:Ontology .
:Pump a owl:Class ; rdfs:label "pump" . :Tank a owl:Class ; rdfs:label "tank" .
:Valve a owl:Class ; rdfs:label "valve" .
:feeds a owl:ObjectProperty ; rdfs:label "feeds" ;
    rdfs:domain :Pump ; rdfs:range [ owl:unionOf ( :Tank :Valve ) ] .
:fed-tanks a ok:CompetencyQuestion ; ok:query "SELECT ?tank { [] :feeds ?tank . ?tank a :Tank }" .
"""
MANUAL = """The booster pump feeds the day tank. The jockey pump feeds the relief valve.
The bilge pump drains the slop tank. A fire pump drains the ballast tank.
Open the sight glass. A sight glass is fitted. Clean each sight glass with water.
A flame arrester is a kind of valve. Inspect the flame arrester for soot."""


def said(check, severity):
    return " ".join(each.message for each in check.results if each.severity == severity)


@pytest.mark.parametrize("domain", bundled_domains())
def test_a_bundled_ontology_is_sound_and_has_all_seven_steps(java, domain):
    check = check_ontology(domain, strict=True)
    assert (said(check, "Violation"), said(check, "Warning"), check.exit_code) == ("", "", 0)


def test_a_new_ontology_works_at_once_and_counts_no_example_as_a_step(project):
    path = project.folder / 'my "plant".ttl'
    new_ontology(path)
    check = check_ontology(path, reasoner=False)
    assert (check.exit_code, [step.number for step in check.steps if not step.lacks]) == (0, [])
    project.extract("a.txt", "The booster fills the reservoir.", path)
    assert list(project.graph.query("which-pump-feeds-what")) == [
        {"pump": "booster", "tank": "reservoir"}
    ]
    with pytest.raises(OntokeelError, match="exists"):
        new_ontology(path)


@pytest.mark.parametrize(
    ("edit", "severity", "message"),
    [
        (":Pump rdfs:subClassOf :Tank . :Tank rdfs:subClassOf :Pump .", "Violation", "cycle"),
        (":Pump rdfs:subClassOf :Valv .", "Violation", "o.ttl:17: :Valv is used"),
        (":Pump rdfs:subClassOf :Machine .", "Violation", ":Machine is used, and nothing declares"),
        (":Pump rdfs:lable 'x' .", "Violation", "Did you mean rdfs:label?"),
        (":feeds rdfs:range xsd:string .", "Violation", "xsd:string, which is not a class"),
        (":feeds rdfs:domain :Valve .", "Warning", "use owl:unionOf"),
        (":near a owl:ObjectProperty .", "Warning", "'near' has no domain and no range"),
        (":Pipe a owl:Class .", "Warning", ":Pipe has no label"),
        (":Vat a owl:Class ; rdfs:label 'Tank' .", "Warning", 'share the label "tank"'),
        ("", "Warning", "'pump' has no definition"),
        ("", "Warning", "Step 7, instances, is incomplete"),
        (":p a :Pump .", "Violation", "has no answer on the instances"),
        (":p a :Pump ; :feeds :t . :t a :Tank .", "Info", "has 1 answer(s)"),
        (":p a :Tank ; :feeds :p .", "Warning", "The gate would quarantine"),
        (
            ":q a ok:CompetencyQuestion ; ok:query 'SELECT (COUNT(*) AS ?n) { ?a :feedz ?b }' .",
            "Violation",
            "Did you mean :feeds",
        ),
        (":q a ok:CompetencyQuestion ; ok:query 'SELEC' .", "Violation", "cannot be run"),
    ],
)
def test_the_check_says_what_is_wrong(project, edit, severity, message):
    assert message in said(
        check_ontology(project.write("o.ttl", PLANT + edit), reasoner=False), severity
    )


@pytest.mark.parametrize(
    ("edit", "verdict", "message"),
    [
        (
            ":Jet a owl:Class ; rdfs:subClassOf :Pump, :Tank .",
            "consistent",
            "'jet' is unsatisfiable",
        ),
        (":x a :Tank ; :feeds :x .", "inconsistent", "is inconsistent"),
    ],
)
def test_the_reasoner_finds_contradictions(java, project, edit, verdict, message):
    dated = ":Pump owl:disjointWith :Tank . :on a owl:DatatypeProperty ; rdfs:range xsd:date ."
    check = check_ontology(project.write("o.ttl", PLANT + dated + edit))
    assert (check.reasoner, check.exit_code) == (verdict, 1)
    assert message in said(check, "Violation")


def test_the_reasoner_finds_the_two_unsatisfiable_pizza_classes(java, data):
    check = check_ontology(data / "ontologies/pizza/functional/pizza-edit.owl")
    broken = [
        each.term.rpartition("#")[2] for each in check.results if each.severity == "Violation"
    ]
    assert broken == ["CheeseyVegetableTopping", "IceCream"]


def test_without_java_the_reasoner_is_not_checked_and_not_passed(project):
    done = project.run("ontology", "check", "flight-control", "--format", "json", PATH="")
    assert (done.code, done.json["reasoner"]) == (1, "not checked")


@pytest.mark.parametrize(
    ("old", "new", "description", "facts", "queries"),
    [
        (
            "( :Tank :Valve )",
            "( :Valve :Pump )",
            "It now holds that the object of 'feeds' is 'pump' or 'valve'.",
            ["booster pump feeds day tank"],
            ["fed-tanks (loses 1 answer(s))", "mine.rq (loses 1 answer(s))"],
        ),
        (
            ":feeds a",
            ":supplies a",
            "The property :feeds is renamed :supplies.",
            ["booster pump feeds day tank", "jockey pump feeds relief valve"],
            ["fed-tanks", "mine.rq"],
        ),
    ],
)
def test_a_diff_says_what_each_change_breaks(
    project, monkeypatch, old, new, description, facts, queries
):
    monkeypatch.chdir(project.folder)
    before, after = project.write("a.ttl", PLANT), project.write("b.ttl", PLANT.replace(old, new))
    project.extract("m.txt", MANUAL, before)
    project.write(
        "mine.rq", "SELECT * { ?pump :feeds/^:feeds? ?x ; :feeds [ a :Tank ] FILTER (?x = ?pump) }"
    )
    stored = project.triples()
    diff = diff_ontologies(before, after, store="ontokeel-store", queries="mine.rq")
    [change] = [each for each in diff.changes if each.facts]
    assert (change.description, list(map(str, change.facts)), change.queries) == (
        description,
        facts,
        queries,
    )
    assert (diff.exit_code, project.triples()) == (1, stored)


def test_a_diff_of_an_imported_file_finds_the_facts_of_the_store_that_imports_it(project):
    before = project.write("a.ttl", PLANT)
    project.extract(
        "m.txt",
        MANUAL,
        project.write("all.ttl", "<urn:all> a owl:Ontology ; owl:imports <a.ttl> ."),
    )
    after = project.write("b.ttl", PLANT.replace("( :Tank :Valve )", "( :Tank :Pump )"))
    diff = diff_ontologies(before, after, store=project.folder / "ontokeel-store")
    assert [str(fact) for each in diff.changes for fact in each.facts] == [
        "jockey pump feeds relief valve"
    ]


def test_a_diff_of_two_spellings_of_one_ontology_is_empty(project):
    before = project.write("a.ttl", PLANT)
    Graph().parse(before).serialize(project.folder / "b.owl", format="xml")
    assert diff_ontologies(before, project.folder / "b.owl").changes == []


def test_a_diff_names_the_model_that_was_not_trained_on_a_new_relation(project):
    text = "<urn:mine> a owl:Ontology ; owl:imports <https://w3id.org/ontokeel/flight-control> ."
    before = project.write("a.ttl", text)
    after = project.write("b.ttl", f"{text} :monitors a owl:ObjectProperty ; ok:extract true .")
    [change] = diff_ontologies(before, after).changes
    assert change.models == ["flight-control was not trained on monitors"]


def test_the_docs_page_stands_alone_and_keeps_text_as_text(project):
    page = ontology_docs(
        project.write("o.ttl", PLANT + ':Pump skos:definition "<script>x</script>" .')
    )
    tree = lxml.html.fromstring(page)
    assert tree.xpath("//script | //link | //*[@src]") == []
    assert "<script>x</script>" in tree.text_content()
    assert {"pump", "tank", "valve", "feeds"} <= set(tree.xpath("//svg//text/text()"))
    assert {link[1:] for link in tree.xpath("//a/@href")} <= set(tree.xpath("//@id"))


def test_terms_are_whole_phrases_and_no_common_words(data):
    english = [
        each.term for each in find_terms(data / "faa-text/phak-ch06-flight-controls.txt").terms
    ]
    chinese = [each.term for each in find_terms(data / "dispatch-zh", top=100).terms]
    assert {"aileron", "adverse yaw", "trim tab"} <= set(english[:30])
    assert {"架空电力线路", "用电计量装置", "调度机构"} <= set(chinese)
    assert not {"the aircraft", "figure", "used", "应当", "的电力"} & {*english[:30], *chinese}


def test_general_text_prunes_what_it_shares(project):
    own = project.write("m.txt", MANUAL)
    general = project.write(
        "g.txt", " ".join(f"The sight glass {n} is in a shop." for n in range(300))
    )
    assert "sight glass" in [each.term for each in find_terms(own).terms]
    assert "sight glass" not in [each.term for each in find_terms(own, general=general).terms]


def test_a_dictionary_is_written_as_skos_or_for_jieba(project):
    jieba = pytest.importorskip("jieba")
    text = "值班员检查气体继电器。气体继电器的压板应投入。更换气体继电器时应停电。"
    found = find_terms(project.write("m.txt", text))
    found.write(project.folder / "terms.ttl"), found.write(project.folder / "terms.txt")
    labels = Graph().parse(project.folder / "terms.ttl").objects(None, SKOS.prefLabel)
    assert ("气体继电器", "zh") in {(str(label), label.language) for label in labels}
    segmenter = jieba.Tokenizer()
    segmenter.tmp_dir = project.folder
    segmenter.load_userdict(str(project.folder / "terms.txt"))
    assert "气体继电器" in segmenter.lcut("检查气体继电器")


def test_a_round_of_learning_is_imported_and_extracts_more(project):
    ontology, manual = project.write("o.ttl", PLANT), project.write("m.txt", MANUAL)
    project.load(
        "odd.ttl", ":v a :Valve ; :feeds :t ; :bore 40 . :t a :Tank . :h a :Hose .", ontology
    )
    before = ontology.read_bytes()
    done = learn_ontology(
        manual, ontology, project.folder / "p.ttl", store=project.folder / "ontokeel-store"
    )
    assert {(each.kind, each.label, each.detail) for each in done.proposals} >= {
        ("term", "flame arrester", "valve"),
        ("term", "sight glass", "no class found"),
        ("subclass", "flame arrester", "valve"),
        ("relation", "drains", "pump → tank"),
        ("relation", "bore", "valve → integer"),
        ("class", "hose", "undeclared"),
        ("edit", "feeds", "Widen 'feeds' so that it can lead from 'valve' to 'tank'."),
    }
    assert all(each.count and each.quotes for each in done.proposals)
    assert done.coverage["terms"] < done.coverage["terms_after"] and ontology.read_bytes() == before

    project.write("o.ttl", f"{PLANT} <http://example.org/> owl:imports <p.ttl> .")
    project.extract("m.txt", MANUAL, ontology)
    assert {"bilge pump drains slop tank", "booster pump feeds day tank"} <= project.facts()
    assert learn_ontology(manual, ontology, project.folder / "q.ttl").is_saturated
    with pytest.raises(OntokeelError, match="exists"):
        learn_ontology(manual, ontology, ontology)


def test_instances_in_a_mistyped_namespace_fail_the_check(project):
    data = project.write("a.ttl", ":x a <https://w3id.org/ontokeel/flight-contrl#Computer> .")
    assert project.run("ontology", "check", "flight-control", "--instances", data).code == 1
