import json
from xml.etree import ElementTree

import pytest

from ontokeel import OntokeelError, validate
from tests.w3c_suite import cases

SOUND = ":m a fc:Motor ; fc:drive :r . :r a fc:Equipment ."
BROKEN = ':f a fc:Function ; rdfs:label "yaw damping" ; fc:drive :r . :r a fc:Equipment .'
SHAPES = """:Named a sh:NodeShape ; sh:targetClass :Pump ;
    sh:property [ sh:path :serial ; sh:minCount 1 ], [ sh:path :feeds ; sh:class :Tank ] ."""


def passes(case):
    try:
        report = validate(case.data, shapes=case.shapes)
    except OntokeelError:
        return case.expected is None
    return (
        report.exit_code == 2 if case.expected is None else case.is_met_by(report.render("turtle"))
    )


def test_the_w3c_suite_passes_with_isomorphic_reports(data):
    suite = list(cases(data / "shacl-suite"))
    assert len(suite) == 121
    # The specification leaves $shapesGraph optional, and we refuse it.
    assert [c.name for c in suite if not passes(c)] == ["sparql/pre-binding/shapesGraph-001.ttl"]


def test_a_result_names_the_entity_and_the_rule_in_words(project):
    project.write("a.ttl", BROKEN)
    done = project.run("validate", "a.ttl", "--domain", "flight-control", "--format", "json")
    assert (done.code, done.json["conforms"], done.json["checked"]) == (1, False, 2)
    [result] = done.json["results"]
    assert (result["focus"], result["focus_label"]) == ("http://example.org/f", "yaw damping")
    assert result["message"].startswith("The subject of 'drives' must be of the type power source")
    assert (result["severity"], result["document"]) == ("Violation", "a.ttl")


def test_a_shape_without_a_message_gets_words(project):
    data = project.write("a.ttl", ":p a :Pump ; :feeds :q .")
    found = validate(data, shapes=project.write("s.ttl", SHAPES)).findings
    assert list(map(str, found)) == [
        "p: Its 'feeds' must be of the type 'tank'.",
        "p: Its 'serial' needs at least 1 value(s).",
    ]


def test_a_result_on_a_store_or_its_export_quotes_the_sentence(project):
    project.extract("m.txt", "A cable drives the rudder. The motor drives the flap.")
    shapes = project.write(
        "s.ttl", ":S sh:targetSubjectsOf fc:drive ; sh:class fc:Power ; sh:message 'No power.' ."
    )
    project.graph.export(project.folder / "all.ttl")
    assert project.graph.validate().exit_code == 0
    assert validate(project.folder / "all.ttl", "flight-control").exit_code == 0
    for report in (
        project.graph.validate(shapes=shapes),
        validate(project.folder / "all.ttl", shapes=shapes),
    ):
        [finding] = report.findings
        assert finding.fact.evidence[0].quote == "A cable drives the rudder."


@pytest.mark.parametrize(
    ("data", "shapes", "cause"),
    [
        ("", SHAPES, "it is empty"),
        (":p a :Pump .", ":S sh:targetNode :nobody ; sh:nodeKind sh:IRI .", "nothing was checked"),
        (":p a :Pump .", ":S sh:targetClass :Pump ; sh:and ( :Gone ) .", "does not define it"),
        (":p a :Pmup .", SHAPES, "nothing was checked"),
        (':p a :Pump ; :serial "1" . <urn:q> a <https://example.org/Pump> .', SHAPES, "mean :Pump"),
        (':p a :Pump ; :serial "1" ; :feedz :x .', SHAPES, "a.ttl:10: :feedz is used"),
        (':p a :Pump ; :serial "1" .', SHAPES.replace("minCount", "mincount"), "sh:minCount"),
        (':p a :Pump ; :serial "1" .', SHAPES.replace("Count 1", 'Count "x"'), "ill-formed"),
        (':p a :Pump ; :serial "1" .', f"{SHAPES} :Named sh:pattern '(' .", "no regular expr"),
        (
            ':p a :Pump ; :serial "1" . :q a :Jet .',
            f"{SHAPES} :Jet rdfs:subClassOf :Pump .",
            "Only the shapes say",
        ),
        (
            ':p a :Pump ; :serial "1" .',
            f"{SHAPES} :Named <https://www.w3.org/ns/shacl#closed> true .",
            "Did you mean sh:closed",
        ),
        (
            ':p a :Pump ; :serial "1" .',
            f"{SHAPES} :Named sh:sparql [ sh:select 'SELECT $this {{ $this no:p ?x }}' ] .",
            "cannot be parsed",
        ),
    ],
)
def test_what_would_pass_unchecked_never_passes(project, data, shapes, cause):
    try:
        failures = validate(
            project.write("a.ttl", data), shapes=project.write("s.ttl", shapes)
        ).failures
    except OntokeelError as error:
        failures = [str(error)]
    assert cause in " ".join(failures)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (":m fc:drives :r .", "Did you mean fc:drive?"),
        (":z a fc:Motr .", "Did you mean fc:Motor?"),
        (":m <http://w3id.org/ontokeel/flight-control/drive> :m .", "Did you mean fc:drive?"),
    ],
)
def test_a_guard_changes_the_exit_code_and_not_conformance(project, more, cause):
    report = validate(project.write("a.ttl", f"{SOUND} {more}"), "flight-control")
    assert (report.conforms, report.exit_code) == (True, 1)
    assert cause in report.failures[0]


def test_added_shapes_that_match_nothing_fail_though_the_domains_match(project):
    data, shapes = project.write("a.ttl", SOUND), project.write("s.ttl", SHAPES)
    assert validate(data, "flight-control", shapes=shapes).exit_code == 2


@pytest.mark.parametrize(
    ("shape", "cause"), [("sh:minCount 1", "fail the validation"), ("sh:minCont 1", "sh:minCount")]
)
def test_shapes_inside_an_ontology_are_run_and_checked(project, shape, cause):
    terms = ":Pump a owl:Class . :serial a owl:DatatypeProperty ."
    project.write("o.ttl", f"{terms} :S sh:targetClass :Pump ; sh:path :serial ; {shape} .")
    project.write("a.ttl", ":p a :Pump .")
    done = project.run("validate", "a.ttl", "--domain", "o.ttl")
    assert done.code and cause in done.err


def test_each_file_of_a_folder_is_read_and_must_be_checked(project):
    project.write("data/a.ttl", SOUND)
    project.write("data/b.json", '{"@id": "urn:x", "@type": "urn:elsewhere:Motor"}')
    [failure] = validate(project.folder / "data", "flight-control", root=project.folder).failures
    assert failure.startswith("data/b.json: no shape matches")


def test_a_baseline_knows_a_blank_node_by_what_is_said_of_it(project):
    shapes, old = project.write("s.ttl", SHAPES), project.folder / "old"
    validate(project.write("a.ttl", "[] a :Pump ; :make 1 ."), shapes=shapes, report=old)
    for data, code in [("[] a :Tank . [] a :Pump ; :make 1 .", 0), ("[] a :Pump ; :make 2 .", 1)]:
        assert validate(project.write("a.ttl", data), shapes=shapes, baseline=old).exit_code == code


def test_foreign_vocabularies_are_no_slips(project):
    data = project.write("a.ttl", f"{SOUND} :m <http://purl.org/dc/terms/creator> 'x' ; :own 1 .")
    assert validate(data, "flight-control").exit_code == 0


def test_warnings_fail_only_a_strict_validation(project):
    data = project.write("a.ttl", ":p a :Pump .")
    shapes = project.write("s.ttl", SHAPES.replace("Count 1", "Count 1 ; sh:severity sh:Warning"))
    codes = [validate(data, shapes=shapes, strict=each).exit_code for each in (False, True)]
    assert (codes, validate(data, shapes=shapes).conforms) == ([0, 1], False)


def test_reports_have_the_same_bytes_in_every_process(project):
    project.write("a.ttl", "[] a :Pump ; :feeds [], [], :x . [] a :Pump .")
    project.write("s.ttl", f"{SHAPES} :Named sh:or ( [ sh:in ( 1 2 ) ] [ sh:class :Tank ] ) .")
    for seed in ("1", "2"):
        project.run("validate", "a.ttl", "--shapes", "s.ttl", "--report", seed, PYTHONHASHSEED=seed)
    one, other = (
        {f.name: f.read_bytes() for f in (project.folder / each).iterdir()} for each in "12"
    )
    assert (one, len(one), len(json.loads(one["report.json"])["results"])) == (other, 5, 7)


def test_a_baseline_excuses_old_violations_and_not_a_new_value(project):
    shapes, old = project.write("s.ttl", SHAPES), project.folder / "old"
    validate(project.write("a.ttl", ":p a :Pump ; :feeds :q ."), shapes=shapes, report=old)
    shapes = project.write("s.ttl", f"# edited\n{SHAPES}")
    assert validate(project.folder / "a.ttl", shapes=shapes, baseline=old).exit_code == 0
    more = project.write("a.ttl", ":p a :Pump ; :feeds :q, :r .")
    assert validate(more, shapes=shapes, baseline=old).failures == [
        "Results that fail the validation: 1."
    ]


def test_junit_fails_also_when_the_validation_cannot_run(project):
    project.write("a.ttl", "")
    done = project.run("validate", "a.ttl", "--domain", "flight-control", "--format", "junit")
    assert done.code == 2
    assert "empty" in ElementTree.fromstring(done.out).find(".//failure").get("message")
