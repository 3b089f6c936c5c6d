import json

import pytest

import ontokeel
from tests.conftest import ROOT


def test_a_model_can_overfit_and_survives_being_saved(project):
    lines = (
        (ROOT / "corpora/flight-control/written/fly-by-wire.jsonl").read_text("utf-8").splitlines()
    )
    corpus = project.write("a.jsonl", "\n".join(lines[:16]))
    out = project.folder / "model"
    encoder = "sentence-transformers/all-MiniLM-L6-v2"
    card = ontokeel.train(corpus, corpus, "flight-control", out, encoder=encoder, epochs=90)
    scores = ontokeel.evaluate(corpus, "flight-control", model=out)
    assert scores.to_json() == card.dev_scores
    assert scores.entities.f1 > 0.9
    assert scores.relations.f1 > 0.8
    assert not [file for file in out.iterdir() if str(ROOT).encode() in file.read_bytes()]


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ({"entities": [{"start": 0, "end": 3, "label": "Computr"}]}, "Did you mean Computer"),
        ({"entities": [{"start": 0, "end": 99, "label": "Computer"}]}, "outside the text"),
        (
            {"entities": [], "relations": [{"head": 0, "tail": 1, "label": "drive"}]},
            "does not have",
        ),
        ({}, 'needs "entities"'),
    ],
)
def test_faulty_labels_are_named_by_line(project, labels, cause):
    corpus = project.write("a.jsonl", "\n" + json.dumps({"text": "SEC is off."} | labels))
    with pytest.raises(ontokeel.OntokeelError, match=rf"a\.jsonl:2: .*{cause}"):
        ontokeel.train(corpus, corpus, "flight-control", project.folder / "model")
