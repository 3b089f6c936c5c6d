import json
import shutil
import subprocess
import time
from importlib.util import find_spec
from itertools import product

import pytest

import ontokeel
from extractors.neural.card import Card
from extractors.opening import BUNDLED_MODELS
from extractors.reuse.embedding import Vectors, coverage
from extractors.reuse.tuning import tune_embedder
from kg.schema import Schema
from tests.conftest import Project

SMALL = "sentence-transformers/all-MiniLM-L6-v2"
needs_pipeline = pytest.mark.skipif(
    not find_spec("en_core_web_sm"), reason="needs the spaCy pipeline en_core_web_sm"
)


def record(text, *mentions, relations=(), **more):
    entities = [
        {"start": text.index(words), "end": text.index(words) + len(words), "label": label}
        for words, label in mentions
    ]
    links = [{"head": head, "tail": tail, "label": label} for head, label, tail in relations]
    return {"text": text, "entities": entities, "relations": links} | more


def english(nested=False):
    for kind, tank, (frame, role) in product(
        ["fuel", "water"],
        ["tank", "sump"],
        [
            ("The {} feeds a {}.", "Flow"),
            ("A {1} is fed by the {0}.", "Flow"),
            ("Clean the {} and the {}.", "Task"),
        ],
    ):
        mentions = [
            (f"{kind} pump", "Machine/Pump"),
            (tank, "Vessel"),
            *[(kind, "Fluid type")] * nested,
        ]
        relations = [(0, "feeds", 1)] * (role == "Flow") + [(0, "moves", 2)] * nested
        yield record(frame.format(f"{kind} pump", tank), *mentions, relations=relations, role=role)


def chinese():
    for part, fault, frame in product(
        ["液压泵", "油箱"], ["漏油", "开裂"], ["检查发现{}{}。", "😀{}严重{}", "昨日{}已{}。"]
    ):
        yield record(
            frame.format(part, fault),
            (part, "部件"),
            (fault, "故障"),
            relations=[(0, "部件故障", 1)],
        )


def prepared(project, records):
    corpus = project.write("a.jsonl", "\n".join(map(json.dumps, records)))
    ontokeel.new_ontology(project.folder / "plant.ttl", corpus)
    return corpus, corpus, project.folder / "plant.ttl", project.folder / "model"


@pytest.mark.parametrize(
    ("preset", "records", "options"),
    [
        ("fast", list(english(nested=True)), {"encoder": SMALL}),
        ("accurate", list(chinese()), {}),
        pytest.param("paper-000", list(english()), {"epochs": 200}, marks=needs_pipeline),
        pytest.param("paper-001", list(english()), {"encoder": SMALL}, marks=needs_pipeline),
        ("paper-002", list(chinese()), {"without": ["two-stages", "mask"]}),
    ],
)
def test_each_preset_can_overfit_and_survives_being_saved(project, preset, records, options):
    corpus, _, ontology, out = job = prepared(project, records)
    card = ontokeel.train(*job, preset=preset, **{"epochs": 60} | options)
    scores = ontokeel.evaluate(corpus, ontology, model=out)
    assert scores.to_json() == card.dev_scores
    assert (scores.entities.f1, scores.relations.f1) == (1, 1)
    assert {file.suffix for file in out.iterdir()} <= {".json", ".onnx", ".safetensors"}
    assert not [file for file in out.iterdir() if b"site-packages" in file.read_bytes()]
    if preset == "paper-001":
        roles = [line["role"] for line in ontokeel.predict_file(corpus, ontology, model=out)]
        assert roles == [each["role"] for each in records]
    if preset.startswith("paper"):
        shutil.copyfile(
            BUNDLED_MODELS / "flight-control/screen.safetensors", out / "weights.safetensors"
        )
        with pytest.raises(ontokeel.OntokeelError, match="damaged"):
            ontokeel.evaluate(corpus, ontology, model=out)


def test_a_killed_run_resumes_to_the_model_of_an_unbroken_one(project):
    prepared(project, chinese())
    command = ["train", "--domain=plant.ttl", "--train=a.jsonl", "--dev=a.jsonl"]
    command += ["--preset=paper-002", "--epochs=40", "--seed=3"]
    whole = project.run(*command, "--out=whole")
    assert "12 of 12 dev texts are in the training text too" in whole.err

    with subprocess.Popen(project.command(*command, "--out=broken"), cwd=project.folder) as run:
        while run.poll() is None and not list(project.folder.glob("broken/.*/checkpoint")):
            time.sleep(0.005)
        run.kill()
    assert not (project.folder / "broken/card.json").exists()
    shares = []
    job = [project.folder / name for name in ("a.jsonl", "a.jsonl", "plant.ttl", "broken")]
    ontokeel.train(
        *job, preset="paper-002", epochs=40, seed=3, progress=lambda _, done: shares.append(done)
    )
    assert shares[0] > 1 / 40
    weights = [
        (project.folder / name / "weights.safetensors").read_bytes() for name in ("whole", "broken")
    ]
    assert weights[0] == weights[1]


@pytest.fixture(scope="module")
def cold_start(tmp_path_factory):
    """A model that has learnt from the rules' labels alone."""
    project = Project(tmp_path_factory.mktemp("cold"))
    project.classes = ':Pump a owl:Class . :Tank a owl:Class ; skos:altLabel "sump" . '
    feeds = ':feeds a owl:ObjectProperty ; rdfs:range :Tank ; ok:inverseCue "fed by" .'
    project.write("plant.ttl", project.classes + feeds)
    project.write("docs/a.txt", " ".join(each["text"] for each in english()))
    labelled = project.run("predict", "docs", "--domain=plant.ttl", "--extractor=rules")
    project.write("a.jsonl", labelled.out)
    training = ["--domain=plant.ttl", "--train=a.jsonl", f"--encoder={SMALL}", "--epochs=50"]
    assert project.run("train", *training, "--out=model").code == 0
    return project


def test_a_first_model_needs_no_labelling_and_goes_beyond_the_rules(cold_start):
    text = "The oil compressor feeds a reservoir."
    ontology = cold_start.folder / "plant.ttl"
    [by_rules] = ontokeel.predict(text, ontology, extractor="rules")
    [by_model] = ontokeel.predict(text, ontology, model=cold_start.folder / "model")
    assert by_rules.relations == ()
    assert [(by_model.words_of(k.head), by_model.words_of(k.tail)) for k in by_model.relations] == [
        ("oil compressor", "reservoir")
    ]
    assert Card.read(cold_start.folder / "model").training["dev_texts"] == 1


def test_a_changed_ontology_is_named_and_what_is_gone_is_never_given(cold_start):
    changed = ":Valve a owl:Class . :fills a owl:ObjectProperty ."
    cold_start.write("changed.ttl", cold_start.classes + changed)
    done = cold_start.run(
        "extract", "docs", "--domain=changed.ttl", "--model=model", "--format=json"
    )
    assert done.json["proposed"] == 0
    assert [note.rpartition(": ")[2] for note in done.json["notes"]] == [
        "Valve.",
        "fills.",
        "feeds.",
    ]
    assert (
        "knows no class"
        in cold_start.run("predict", "docs", "--domain=flight-control", "--model=model").err
    )


def test_picking_prefers_doubt_and_gives_no_text_twice(project):
    sure, odd = (
        "A hydraulic actuator drives the rudder.",
        "Gust lock tie goes by way of a spade arm.",
    )
    texts = ["It rains.", sure, odd, odd]
    path = project.write("a.jsonl", "\n".join(json.dumps({"text": text}) for text in texts))
    picked = ontokeel.predict_file(path, "flight-control", pick=2)
    assert [line["text"] for line in picked] == [odd, sure]


def test_an_ontology_from_a_corpus_keeps_its_labels_and_replaces_no_file(project):
    corpus, _, ontology, _ = prepared(project, english(nested=True))
    schema = Schema.load(ontology)
    assert set(schema.classes) == {"Machine", "Machine/Pump", "Vessel", "Fluid type"}
    assert len(schema.superclasses(schema.classes["Machine/Pump"])) == 2
    assert not schema.relations["feeds"].allows("Vessel", "Machine/Pump")
    with pytest.raises(ontokeel.OntokeelError, match="exists"):
        ontokeel.new_ontology(ontology, corpus)


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (record("SEC is off.", ("SEC", "Computr")), "Did you mean Computer"),
        ({"entities": [{"start": 0, "end": 99, "label": "Computer"}]}, "outside"),
        (record("SEC is off.", relations=[(0, "drive", 1)]), "not there"),
        (
            record(
                "SEC is off.", ("SEC", "Computer"), ("off", "Power"), relations=[(0, "drive", 1)]
            ),
            "not allow drive",
        ),
        ({}, "entities"),
    ],
)
def test_faulty_labels_are_named_by_line(project, labels, cause):
    corpus = project.write("a.jsonl", "\n" + json.dumps({"text": "SEC is off."} | labels))
    with pytest.raises(ontokeel.OntokeelError, match=rf"a\.jsonl:2: .*{cause}"):
        ontokeel.train(corpus, corpus, "flight-control", project.folder / "model")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"preset": "acurate"}, "Did you mean accurate"),
        ({"without": ["pos"]}, "the parts of fast are"),
        ({"preset": "paper-000", "encoder": SMALL}, "learns its own"),
    ],
)
def test_a_faulty_recipe_is_refused_before_training(project, options, cause):
    with pytest.raises(ontokeel.OntokeelError, match=cause):
        ontokeel.train(*prepared(project, english()), **options)


def test_a_model_of_roles_and_entities_alone_carries_no_relater(project):
    records = [each | {"relations": []} for each in english()]
    corpus, _, ontology, out = job = prepared(project, records)
    ontokeel.train(*job, encoder=SMALL, epochs=40)
    scores = ontokeel.evaluate(corpus, ontology, model=out)
    assert (scores.entities.f1, scores.roles.f1) == (1, 1)
    assert not (out / "relater.onnx").exists()


def test_the_encoder_of_reuse_can_overfit_and_survives_being_saved(tmp_path):
    problems = ["The wing iced.", "A tyre burst.", "The crew slept.", "A bird struck."]
    findings = ["Code blue.", "Code red.", "Code green.", "Code black."]
    tune_embedder(list(zip(problems, findings, strict=True)), SMALL, tmp_path, 40, lambda *_: None)
    vectors = Vectors(tmp_path)
    assert (vectors(problems) @ vectors(findings).T).argmax(1).tolist() == [0, 1, 2, 3]
    covered = [[coverage(p, f) for f in vectors.states(findings)] for p in vectors.states(problems)]
    assert [row.index(max(row)) for row in covered] == [0, 1, 2, 3]
    assert vectors.was_tuned_on(problems[0])


@pytest.mark.parametrize(
    ("fields", "cause"), [({}, "nothing to score"), ({"role": "Phenomenom"}, "mean Phenomenon")]
)
def test_a_file_that_cannot_be_gold_is_not_scored(project, fields, cause):
    gold = project.write("a.jsonl", json.dumps({"text": "It leaks.", "entities": []} | fields))
    with pytest.raises(ontokeel.OntokeelError, match=cause):
        ontokeel.evaluate(gold, "phm", extractor="rules")


def test_predict_names_the_files_of_a_folder_that_it_cannot_read(project):
    project.write("docs/a.txt", "The ELAC controls the rudder.")
    project.write("docs/b.doc", "Old.")
    options = ("--domain", "flight-control", "--extractor", "rules", "--pick", 1)
    done = project.run("predict", "docs", *options)
    assert done.code == 1 and "not read" in done.err
