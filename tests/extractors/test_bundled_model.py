import json
import re
import shutil
import subprocess
import sys

import pytest
from safetensors.numpy import load_file, save_file

import ontokeel
from extractors.corpus import read_labelled
from extractors.neural.card import Card
from extractors.neural.checkpoint import TOKENIZER, WEIGHTS, encoder_file
from extractors.opening import BUNDLED_MODELS, open_extractor
from tests.conftest import ROOT

MODEL = BUNDLED_MODELS / "flight-control"
EXAMPLE = ROOT / "examples/k200-flight-controls.pdf"
SAMPLE = "The Flap Control Computer (FCC) commands the flaps and the slats."


def triples(text):
    return {
        (text.words_of(link.head), link.label, text.words_of(link.tail)) for link in text.relations
    }


@pytest.fixture(scope="module")
def corpus(data, tmp_path_factory):
    out = tmp_path_factory.mktemp("corpus")
    subprocess.run(
        [sys.executable, ROOT / "corpora/assemble.py", "flight-control", data, out], check=True
    )
    return out


@pytest.fixture(scope="module")
def case_study(data):
    """The three sentences of the flight-control paper's section 5.3."""
    papers = list((data.parent / "papers").glob("000_*.txt"))
    if not papers:
        pytest.skip("needs the flight-control paper as papers/000_*.txt beside the data folder")
    section = papers[0].read_text("utf-8").partition("5.3. A Case Study")[2]
    return [f"{text}." for text in re.findall(r"^• [a-z]*(.*)[;.]$", section, re.M)[:3]]


def test_the_papers_case_study_gives_its_graph(project, case_study):
    project.extract("a.txt", "\n".join(case_study), extractor="hybrid")
    assert project.facts() == {
        "elevator aileron computer acronym ELAC",
        "elevator aileron computer control elevator",
        "elevator aileron computer control trimmable horizontal stabilizer",
        "elevator aileron computer sendMsgTo flight augmentation computer",
        "flight augmentation computer acronym FAC",
        "side stick sendMsgTo elevator aileron computer",
        "side stick sendMsgTo spoiler elevator computer",
        "spoiler elevator computer acronym SEC",
        "trimmable horizontal stabilizer acronym THS",
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "ELAC 1 and 2 control the elevators.",
            {"ELAC 1 control elevator", "ELAC 2 control elevator"},
        ),
        (
            "SEC 1 and 2 control spoilers 3 and 5 respectively.",
            {"SEC 1 control spoiler 3", "SEC 2 control spoiler 5"},
        ),
        (
            "The FAC performs:\n- yaw damping\n- turn coordination",
            {"FAC achieve yaw damping", "FAC achieve turn coordination"},
        ),
        ("The FAC does not control:\n- the ailerons\n- the flaps", set()),
        ("The SEC controls the spoilers but not the rudder.", {"SEC control spoiler"}),
        ("A HYDRAULIC MOTOR DRIVES THE SCREWJACK.", {"HYDRAULIC MOTOR drive SCREWJACK"}),
    ],
)
def test_a_text_gives_its_facts(project, text, expected):
    project.extract("a.txt", text, extractor="hybrid")
    assert project.facts() == expected


@pytest.mark.parametrize("before", [0, 9, 17, 60])
def test_a_long_sentence_is_read_to_its_end(hybrid, before):
    filler = "when the aircraft is on the ground and the weather is calm, "
    text = f"{filler * before}a hydraulic actuator drives the rudder, {filler * 20}as before."
    [labelled] = hybrid.label([text])
    assert triples(labelled) == {("hydraulic actuator", "drive", "rudder")}


def test_the_screen_passes_over_prose_and_keeps_a_manuals_facts(project, schema):
    prose = "The pilot had 300 hours, and had last looked at the rudder in May."
    screened, whole = (open_extractor(schema, only_relations=each) for each in (True, False))
    assert [bool(next(each.label([prose])).entities) for each in (screened, whole)] == [False, True]

    found = []
    for thorough in (False, True):
        project.graph.extract(EXAMPLE, "flight-control", thorough=thorough)
        found.append(project.facts())
    assert found[0] == found[1] and len(found[0]) > 50


def test_a_texts_result_does_not_depend_on_its_neighbours(hybrid):
    texts = [SAMPLE, SAMPLE * 9, "", " ", "😀 液压泵", "\0\u200b", "x" * 5000]
    assert list(hybrid.label(texts)) == [next(hybrid.label([text])) for text in texts]


def test_the_model_keeps_its_dev_scores(corpus):
    scores = ontokeel.evaluate(corpus / "dev.jsonl", "flight-control")
    for name in ("entities", "relations"):
        assert getattr(scores, name).f1 == pytest.approx(
            Card.read(MODEL).dev_scores[name]["f1"], abs=0.01
        )


def test_the_corpus_holds_no_evaluation_text(corpus, data, schema, case_study):
    def essence(text):
        return " ".join(re.findall(r"\w+", text.lower()))

    held_out = [each.text for each in read_labelled(data / "labelled/flight-control.jsonl", schema)]
    ours = [
        each.text
        for split in ("train", "dev")
        for each in read_labelled(corpus / f"{split}.jsonl", schema)
    ]
    assert len(ours) > 10_000
    assert set(map(essence, ours)).isdisjoint(map(essence, held_out + case_study))


def test_the_bundled_models_are_small():
    assert sum(file.stat().st_size for file in BUNDLED_MODELS.rglob("*")) < 30_000_000


def test_without_the_network_the_message_says_how_to_name_a_folder(project):
    project.write("a.jsonl", json.dumps({"text": SAMPLE}))
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(project.folder / "cache")}
    command = ("predict", "a.jsonl", "--domain", "flight-control")
    failed = project.run(*command, **offline)
    assert failed.code == 2
    assert "--encoder FOLDER" in failed.err

    (project.folder / "copy").mkdir()
    for name in (WEIGHTS, TOKENIZER):
        shutil.copyfile(
            encoder_file(Card.read(MODEL).recipe.encoder, name), project.folder / "copy" / name
        )
    assert len(project.run(*command, "--encoder", "copy", **offline).json["relations"]) == 3

    tensors = load_file(project.folder / "copy" / WEIGHTS)
    tensors["embeddings.word_embeddings.weight"][0] += 1
    save_file(tensors, project.folder / "copy" / WEIGHTS)
    assert "not the encoder weights" in project.run(*command, "--encoder", "copy").err


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("card.json", '{"format": 99}', "format 99"),
        ("card.json", "[]", "not a model"),
        ("relater.onnx", "junk", "damaged"),
    ],
)
def test_a_faulty_model_is_refused(tmp_path, file, content, cause):
    shutil.copytree(MODEL, tmp_path / "model")
    (tmp_path / "model" / file).write_text(content)
    with pytest.raises(ontokeel.OntokeelError, match=cause):
        ontokeel.predict("A text.", "flight-control", model=tmp_path / "model")
