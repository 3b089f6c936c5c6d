import pytest

from ontokeel import OntokeelError
from tests.conftest import Project

MANUAL = """The spoiler elevator computer (SEC) controls the elevator. SEC 1 controls spoiler 3.
The ELAC controls the aileron. The side stick sends orders to the ELAC.
A hydraulic actuator drives the rudder. The green hydraulic system powers the rudder.
The side stick contains a transducer. The transducer is mounted on the rudder."""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("ask"))
    project.extract("a.txt", MANUAL)
    return project


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("What does the ELAC control?", ["aileron"]),
        ("What controls the ailerons", ["ELAC"]),
        ("By what is the aileron controlled?", ["ELAC"]),
        ("what is controlled by elac", ["aileron"]),
        ("ELAC控制什么？", ["aileron"]),
        ("What does SEC 1 command?", ["spoiler 3", "elevator"]),
        ("Which system powers the rudder?", ["green hydraulic system"]),
        ("What moves the ruddr?", ["green hydraulic system", "hydraulic actuator"]),
        ("Who does the ELAC receive orders from?", ["side stick"]),
        ("What does the side stick feed?", ["ELAC"]),
        ("What drives the rudder besides the hydraulic actuator?", ["green hydraulic system"]),
        ("What does SEC 1 control, other than spoiler 3?", ["elevator"]),
        ("除了spoiler 3以外，SEC 1控制什么？", ["elevator"]),
        ("What's inside a sidestick?", ["transducer"]),
        ("What is the transducer part of?", ["side stick"]),
        ("Where is the transducer?", ["rudder"]),
        ("What does SEC stand for?", ["spoiler elevator computer"]),
        ("Does the ELAC control the aileron?", ["aileron"]),
        ("Who gets to boss the ailerons around?", ["ELAC"]),
        ("What gives the rudder its push?", ["green hydraulic system", "hydraulic actuator"]),
        ("Which computer calls the shots for the elevator?", ["spoiler elevator computer (SEC)"]),
        ("aileron 听谁的？", ["ELAC"]),
    ],
)
def test_a_question_is_answered_with_its_evidence(project, question, answers):
    reply = project.graph.ask(question)
    assert [each.text for each in reply.answers] == answers
    assert all(each.evidence[0].quote in MANUAL for each in reply.answers)


@pytest.mark.parametrize(
    ("question", "outcome"),
    [
        ("What does SEC 2 control?", "no-node"),
        ("What controls spoiler 4?", "no-node"),
        ("What drives the rudder pedal?", "no-node"),
        ("What drives the left rudder?", "no-node"),
        ("What does the blue hydraulic system power?", "no-node"),
        ("What does the rudder drive?", "no-relation"),
        ("What does the ELAC control besides the aileron?", "no-relation"),
        ("What does the ELAC monitor?", "no-relation"),
        ("Which computers drive the rudder?", "no-relation"),
        ("Does the ELAC control the rudder?", "no-relation"),
        ("What does the ELAC not control?", "no-relation"),
        ("What does SEC 2 get to boss around?", "no-node"),
        ("What does the ELAC weigh?", "no-relation"),
    ],
)
def test_no_answer_is_guessed(project, question, outcome):
    reply = project.graph.ask(question)
    assert (reply.outcome, reply.answers) == (outcome, [])


def test_the_reply_is_in_the_questions_language(project):
    assert project.graph.ask("ELAC控制什么？").answers[0].statement == "ELAC 控制 aileron"
    assert "节点" in project.run("ask", "什么驱动襟翼？").out


def test_the_query_that_is_shown_gives_the_answer(project):
    done = project.run("ask", "What", "controls", "the", "aileron?", "--format", "json")
    [row] = project.graph.query(done.json["query"])
    assert (done.code, row["answer"]) == (0, done.json["answers"][0]["iri"])


def test_a_running_process_sees_the_store_change(tmp_path):
    project = Project(tmp_path)
    project.extract("a.txt", "A cable drives the rudder.")
    assert len(project.graph.ask("What drives the rudder?").answers) == 1
    project.extract("b.txt", "A motor drives the rudder.")
    assert len(project.graph.ask("What drives the rudder?").answers) == 2


@pytest.mark.parametrize("question", ["", "?", "x" * 501])
def test_what_is_no_question_is_refused(project, question):
    with pytest.raises(OntokeelError, match="up to 500"):
        project.graph.ask(question)


def test_answers_name_their_scope_and_can_keep_to_one(tmp_path):
    fleet = Project(tmp_path)
    for scope, computer in [("A320", "ELAC"), ("B777", "PFC")]:
        fleet.extract(f"{scope}.txt", f"The {computer} controls the elevator.", scope=scope)

    def answers(*asked):
        return [(each.text, each.scope) for each in fleet.graph.ask(*asked).answers]

    assert answers("What controls the elevator?") == [("ELAC", "A320"), ("PFC", "B777")]
    assert answers("What controls the elevator?", "b777") == [("PFC", "B777")]
    assert answers("What controls the elevator on the A320?") == [("ELAC", "A320")]
    assert answers("What controls the elevator on the A350?") == []
    assert answers("What controls the elevator except on the A320?") == []


def test_an_exception_covers_a_terms_units_and_each_name_of_a_list(tmp_path):
    plane = Project(tmp_path)
    plane.extract("a.txt", " ".join(f"{c} controls the slat." for c in ("SEC 1", "SEC 2", "FAC")))
    for excepted in ("the SEC", "SEC 1 and SEC 2"):
        reply = plane.graph.ask(f"What controls the slat besides {excepted}?")
        assert [each.text for each in reply.answers] == ["FAC"]
