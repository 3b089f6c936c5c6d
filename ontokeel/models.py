"""Predicting, scoring and training, none of which needs a store."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from extractors.corpus import Corpus, read_labelled
from extractors.corpus_ontology import ontology_from_corpus
from extractors.formats import read_records
from extractors.labelled import Extractor, Labelled
from extractors.neural.card import Card
from extractors.neural.recipe import Recipe, recipe_for
from extractors.opening import open_extractor
from extractors.picking import most_worth_labelling
from extractors.reading.files import is_document, read_document
from extractors.scoring import Scores, score
from kg.errors import OntokeelError
from kg.schema import Schema
from ontokeel.inputs import find_files

_log = logging.getLogger("ontokeel")


def predict(
    texts: str | Iterable[str],
    domain: str | Path,
    *,
    extractor: str = "hybrid",
    model: str | Path | None = None,
    encoder: str | None = None,
) -> Iterator[Labelled]:
    """Label each text as one unit.

    >>> [text] = predict("A hydraulic actuator drives the rudder.", "flight-control")
    >>> [link] = text.relations
    >>> text.words_of(link.head), link.label, text.words_of(link.tail)
    ('hydraulic actuator', 'drive', 'rudder')
    """
    labeller = _opened(Schema.load(domain), extractor, model, encoder)
    return labeller.label([texts] if isinstance(texts, str) else list(texts))


def predict_file(
    path: str | Path,
    domain: str | Path,
    *,
    extractor: str = "hybrid",
    model: str | Path | None = None,
    encoder: str | None = None,
    pick: int | None = None,
) -> Iterator[dict[str, Any]]:
    """Label JSON lines, or the sentences of documents. `pick` keeps those most worth labelling."""
    records = list(_unlabelled(Path(path)))
    if not records:
        raise OntokeelError(f"{path}: it is empty.")
    texts = (record["text"] for record in records)
    labelled = predict(texts, domain, extractor=extractor, model=model, encoder=encoder)
    if pick is None:
        return (record | text.to_json() for record, text in zip(records, labelled, strict=True))
    every = list(labelled)
    return (records[index] | every[index].to_json() for index in most_worth_labelling(every, pick))


def evaluate(
    path: str | Path,
    domain: str | Path,
    *,
    extractor: str = "hybrid",
    model: str | Path | None = None,
    encoder: str | None = None,
) -> Scores:
    """Score an extractor on a file of labelled text."""
    schema = Schema.load(domain)
    gold = read_labelled(Path(path), schema)
    labeller = _opened(schema, extractor, model, encoder)
    return score(list(labeller.label([text.text for text in gold])), gold, schema)


def train(
    train: str | Path | Sequence[str | Path],
    dev: str | Path | None,
    domain: str | Path,
    out: str | Path,
    *,
    preset: str = "fast",
    encoder: str | None = None,
    without: Collection[str] = (),
    epochs: int | None = None,
    seed: int = 0,
    progress: Callable[[str, float], None] = lambda what, share: None,
) -> Card:
    """Train a model on files of labelled text. `dev` stops the training and calibrates the model.

    After a kill, the same call goes on from the last whole epoch. `without` switches parts of the
    preset off.
    """
    if epochs is not None and epochs < 1:
        raise OntokeelError(f"--epochs is {epochs}, and must be 1 or more.")
    schema = Schema.load(domain)
    files = [Path(train)] if isinstance(train, str | Path) else [Path(file) for file in train]
    corpus = Corpus.read(files, Path(dev) if dev else None, schema)
    recipe = recipe_for(
        preset, "zh" if corpus.is_chinese else "en", corpus.is_cased, encoder, without
    )
    _check_installed(recipe)
    if corpus.shared:
        _log.warning(
            f"{corpus.shared} of {len(corpus.dev)} dev texts are in the training text too, "
            "so the dev scores flatter the model."
        )
    try:
        Path(out).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OntokeelError(
            f"{out}: the model cannot be written here: {error.strerror}."
        ) from error

    from extractors.training import train_model

    recipe = replace(recipe, epochs=epochs or 0, seed=seed)
    data = {"files": [file.name for file in files]} | corpus.to_json()
    card = train_model(corpus.train, corpus.dev, schema, recipe, Path(out), data, progress)
    if card.relations and card.min_confidence == 1:
        _log.warning(
            "At no confidence were 90% of the relations on dev right, so `extract` will quarantine "
            "them all. Label more text, or give it a --min-confidence."
        )
    return card


def new_ontology(out: str | Path, from_corpus: str | Path | Sequence[str | Path]) -> None:
    """Write an OWL file in Turtle with a term for each label of a corpus. It replaces no file."""
    files = [from_corpus] if isinstance(from_corpus, str | Path) else from_corpus
    texts = [text for file in files for text in read_labelled(Path(file), None)]
    if not any(text.entities for text in texts):
        raise OntokeelError(f"{files[0]}: no entity is labelled, so it gives no class.")
    if Path(out).suffix.lower() not in (".ttl", ".owl"):
        raise OntokeelError(f"{out}: the ontology is written as Turtle. End its name in .ttl.")
    try:
        with Path(out).open("x", encoding="utf-8") as file:
            file.write(ontology_from_corpus(texts, Path(out).stem))
    except OSError as error:
        raise OntokeelError(f"{out}: {error.strerror}. Choose another name.") from error


def _check_installed(recipe: Recipe) -> None:
    needed = {"train": ["torch", "transformers", "onnxscript"]}
    if not recipe.is_compiled:
        needed["papers"] = ["spacy", "gensim", "jieba"]
    for extra, modules in needed.items():
        if not all(map(find_spec, modules)):
            raise OntokeelError(f"This training needs ontokeel's {extra} extra. Install that.")


def _unlabelled(path: Path) -> Iterator[dict[str, Any]]:
    if path.is_file() and not is_document(path):
        yield from (record for _, record in read_records(path))
        return
    for name, file in find_files([path], Path(), is_document).items():
        document = read_document(file)
        for page, reason in document.unread_pages.items():
            _log.warning(f"skipped {name}, page {page}: {reason}")
        for number, sentence in enumerate(document.sentences, 1):
            yield {"id": f"{name}#{number}", "page": sentence.page, "text": sentence.text}


def _opened(schema: Schema, kind: str, model: str | Path | None, encoder: str | None) -> Extractor:
    extractor = open_extractor(schema, kind, model, encoder)
    for note in extractor.notes:
        _log.warning(note)
    return extractor
