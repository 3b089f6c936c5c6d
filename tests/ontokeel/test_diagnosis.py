import pytest

from ontokeel import OntokeelError
from tests.conftest import ROOT, Project

PAPERS_GRAPH = """
:actuator a fc:Power ; rdfs:label "actuator" ; fc:drive :elevator .
:elac a fc:Computer ; rdfs:label "elac" ; fc:control :elevator .
:sfcc a fc:Computer ; rdfs:label "sfcc" ; fc:sendMsgTo :sec1 .
:sec1 a fc:Computer ; rdfs:label "sec 1" ; fc:sendMsgTo :bscu, :spoiler .
:elevator a fc:Equipment ; rdfs:label "elevator" .
:spoiler a fc:Equipment ; rdfs:label "spoiler" .
:bscu a fc:Computer ; rdfs:label "bscu" .
"""
MANUAL = """
The speed brake lever signals the Spoiler Elevator Computers (SECs).
The SFCC sends data to SEC 1. The ADIRU sends data to SEC 2.
Motor 1 drives the left elevator. Motor 2 drives the right elevator.
ELAC 2 controls the left elevator and the right elevator. The SEC controls the ground spoilers.
The FWC sends data to FCDC 1 and 2.
"""


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("diagnosis"))
    project.extract("a.txt", MANUAL)
    return project.graph


def units(diagnosis):
    return [suspect.name for suspect in diagnosis.suspects if not suspect.name.startswith("link")]


def test_the_papers_two_alarms_give_its_suspects(project):
    project.load("a.ttl", PAPERS_GRAPH)
    elevators, computer = map(
        project.graph.diagnose, ["F/CTL L + R ELEV FAULT", "F/CTL SEC 1 FAULT"]
    )
    assert (elevators.entities, computer.entities) == (["elevator"], ["sec 1"])
    assert [suspect.name for suspect in elevators.suspects] == [
        "actuator",
        "elac",
        "link between actuator and elevator",
        "link between elac and elevator",
    ]
    assert [suspect.name for suspect in computer.suspects] == [
        "sfcc",
        "link between sfcc and sec 1",
        "link between sec 1 and bscu",
        "link between sec 1 and spoiler",
    ]


@pytest.mark.parametrize(
    "alarm", ["F/CTL SEC 1 FAULT", "sec1 fault", "Spoiler elevator computer No. 1 lost"]
)
def test_a_unit_gets_its_general_terms_suspects_and_never_a_siblings(graph, alarm):
    diagnosis = graph.diagnose(alarm)
    assert units(diagnosis) == ["SFCC", "speed brake lever"]
    assert diagnosis.suspects[0].evidence[0].quote == "The SFCC sends data to SEC 1."


@pytest.mark.parametrize(
    ("alarm", "entities", "suspects"),
    [
        ("F/CTL L ELEV FAULT", ["left elevator"], ["motor 1", "ELAC 2"]),
        (
            "F/CTL L+R ELEV FAULT",
            ["left elevator", "right elevator"],
            ["ELAC 2", "motor 1", "motor 2"],
        ),
        ("F/CTL SEC 3 FAULT", ["spoiler elevator computer"], ["speed brake lever"]),
        ("F/CTL FCDC 1+2 FAULT", ["FCDC 1", "FCDC 2"], ["FWC"]),
        ("F/CTL GND SPLR NOT ARMED", ["ground spoiler"], ["spoiler elevator computer"]),
        ("L/H ELEV FAULT", ["left elevator"], ["motor 1", "ELAC 2"]),
        ("ELEVATOR (LH) FAULT", ["left elevator"], ["motor 1", "ELAC 2"]),
        ("LEFT HAND OUTBD ELEV FAULT", ["left elevator"], ["motor 1", "ELAC 2"]),
        ("NO. 1 SEC FAULT", ["SEC 1"], ["SFCC", "speed brake lever"]),
        ("FCDCs FAULT", ["FCDC"], ["FWC"]),
        ("F/CTL ALTN LAW", [], []),
    ],
)
def test_an_alarm_is_read_with_its_abbreviations_sides_and_numbers(
    graph, alarm, entities, suspects
):
    diagnosis = graph.diagnose(alarm)
    assert (diagnosis.entities, units(diagnosis)) == (entities, suspects)


def test_a_quarantined_fact_points_to_no_suspect(project):
    project.extract("a.txt", "A motor drives the rudder.")
    project.extract("b.txt", "The ELAC controls the rudder.", min_confidence=1)
    assert {
        each.reason for each in project.graph.diagnose("RUD JAM").suspects if "ELAC" in each.name
    } == set()


def test_scopes_keep_their_suspects_apart(project):
    project.extract("a.txt", "A motor drives the rudder.", scope="A320")
    project.extract("b.txt", "A cable drives the rudder.", scope="glider")
    assert units(project.graph.diagnose("RUD JAM", "Glider")) == ["cable"]
    assert {each.scope for each in project.graph.diagnose("RUD JAM").suspects} == {"A320", "GLIDER"}
    with pytest.raises(OntokeelError, match="A320, GLIDER"):
        project.graph.diagnose("RUD JAM", "A330")


def test_every_ecam_title_is_answered_and_each_suspect_has_its_sentence(project, data):
    project.graph.extract(ROOT / "examples/k200-flight-controls.pdf", "flight-control")
    titles = [
        title for title in (data / "ecam-titles.txt").read_text().splitlines() if "F/CTL" in title
    ]
    diagnoses = {title: project.graph.diagnose(title) for title in titles}
    assert all(each.evidence[0].quote for one in diagnoses.values() for each in one.suspects)
    for title, diagnosis in diagnoses.items():
        if any(unit in title for unit in ("ELAC", "SEC", "FCDC", "ELEV")):
            assert diagnosis.suspects, title


@pytest.mark.parametrize(
    "alarm",
    [
        "L ELEV R AIL FAULT",
        "ELEV L AIL R FAULT",
        "ELEVATOR LH, AILERON RH",
        "ELEV LH, RH AIL FAULT",
    ],
)
def test_each_name_of_an_alarm_keeps_its_own_side(project, alarm):
    parts = [f"{side} {part}" for side in ("left", "right") for part in ("elevator", "aileron")]
    project.extract("a.txt", " ".join(f"The ELAC controls the {each}." for each in parts))
    assert project.graph.diagnose(alarm).entities == ["left elevator", "right aileron"]


def test_a_name_without_sides_leaves_them_to_the_next(graph):
    assert graph.diagnose("SFCC L, R ELEV FAULT").entities[1:] == [
        "left elevator",
        "right elevator",
    ]
