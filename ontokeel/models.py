"""Predicting, scoring and training, none of which needs a store."""

import logging
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from extractors.cases import contexts
from extractors.corpus import Corpus, read_labelled
from extractors.formats import read_records
from extractors.labelled import Extractor, Labelled, case_of, labelled_anew
from extractors.neural.card import Card
from extractors.neural.recipe import Recipe, recipe_for
from extractors.opening import open_extractor
from extractors.picking import most_worth_labelling
from extractors.reading.files import read_document
from extractors.reading.kinds import is_document
from extractors.scoring import Scores, score
from kg.errors import OntokeelError, needs_extra
from kg.schema import Schema
from ontokeel.harvest import Progress
from ontokeel.inputs import Paths, find_files, listed, may_be_document
from ontokeel.reports.verdict import Skipped

_log = logging.getLogger("ontokeel")


def predict(
    texts: str | Iterable[str],
    domain: str | Path,
    *,
    extractor: str = "hybrid",
    model: str | Path | None = None,
    encoder: str | None = None,
    lang: str | None = None,
    cases: Sequence[str | None] = (),
) -> Iterator[Labelled]:
    """Label each text as one unit. Neighbours with the same one of `cases` are context.

    >>> [text] = predict("A hydraulic actuator drives the rudder.", "flight-control")
    >>> [link] = text.relations
    >>> text.words_of(link.head), link.label, text.words_of(link.tail)
    ('hydraulic actuator', 'drive', 'rudder')
    """
    labeller = _opened(Schema.load(domain), extractor, model, encoder, lang)
    return labeller.label([texts] if isinstance(texts, str) else list(texts), cases)


def predict_file(
    path: str | Path,
    domain: str | Path,
    *,
    extractor: str = "hybrid",
    model: str | Path | None = None,
    encoder: str | None = None,
    lang: str | None = None,
    pick: int | None = None,
) -> Iterator[dict[str, Any]]:
    """Label JSON lines, or the sentences of documents. `pick` keeps those most worth labelling."""
    records = list(_unlabelled(Path(path)))
    if not records:
        raise OntokeelError(f"{path}: it is empty.")
    texts = (record["text"] for record in records)
    cases = list(map(case_of, records))
    labelled = predict(
        texts, domain, extractor=extractor, model=model, encoder=encoder, lang=lang, cases=cases
    )
    if pick is None:
        return (record | text.to_json() for record, text in zip(records, labelled, strict=True))
    every = list(labelled)
    unread = (at for at, text in enumerate(every) if text.unread or "skipped" in records[at])
    chosen = dict.fromkeys([*most_worth_labelling(every, pick), *unread])
    return (records[index] | every[index].to_json() for index in chosen)


def evaluate(
    path: str | Path,
    domain: str | Path,
    *,
    extractor: str = "hybrid",
    model: str | Path | None = None,
    encoder: str | None = None,
    lang: str | None = None,
) -> Scores:
    """Score an extractor on a file of labelled text."""
    schema = Schema.load(domain)
    gold = read_labelled(Path(path), schema)
    if not any(text.entities or text.role for text in gold):
        raise OntokeelError(f"{path}: nothing in it is labelled, so there is nothing to score.")
    labeller = _opened(schema, extractor, model, encoder, lang)
    return score(labelled_anew(labeller, gold), gold, schema)


def train(
    train: Paths,
    dev: str | Path | None,
    domain: str | Path,
    out: str | Path,
    *,
    preset: str = "fast",
    encoder: str | None = None,
    without: Collection[str] = (),
    epochs: int | None = None,
    seed: int = 0,
    progress: Progress = lambda what, share: None,
) -> Card:
    """Train a model on files of labelled text. `dev` stops the training and calibrates the model.

    After a kill, the same call goes on from the last whole epoch. `without` switches parts of the
    preset off.
    """
    if epochs is not None and epochs < 1:
        raise OntokeelError(f"--epochs is {epochs}, and must be 1 or more.")
    schema = Schema.load(domain)
    files = listed(train)
    corpus = Corpus.read(files, Path(dev) if dev else None, schema)
    recipe = recipe_for(preset, corpus.language, corpus.is_cased, encoder, without)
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


def _check_installed(recipe: Recipe) -> None:
    needed = {"train": ["torch", "transformers", "onnxscript"]}
    if not recipe.is_compiled:
        needed["papers"] = ["spacy", "gensim"]
    for extra, modules in needed.items():
        if not all(map(find_spec, modules)):
            raise OntokeelError(f"This training {needs_extra(extra)}")


def _unlabelled(path: Path) -> Iterator[dict[str, Any]]:
    if path.is_file() and (
        not is_document(path) or path.suffix.lower() in (".jsonl", ".ndjson", ".tsv")
    ):
        yield from (record for _, record in read_records(path))
        return
    for name, file in find_files([path], Path(), may_be_document).items():
        try:
            document = read_document(file)
        except OntokeelError as error:
            if file == path:
                raise
            yield {"id": name, "text": "", "skipped": Skipped.of_error(name, file, error).reason}
            continue
        for page, reason in document.unread_pages.items():
            yield {"id": name, "page": page, "text": "", "skipped": reason}
        cases = contexts(document) if document.rows else [None] * len(document.sentences)
        for number, (sentence, case) in enumerate(zip(document.sentences, cases, strict=True), 1):
            record = {"id": f"{name}#{number}", "page": sentence.page, "text": sentence.text}
            yield record | ({"case": f"{name}#{case}"} if case else {})


def _opened(
    schema: Schema, kind: str, model: str | Path | None, encoder: str | None, lang: str | None
) -> Extractor:
    extractor = open_extractor(schema, kind, model, encoder, lang)
    for note in (*map(str, schema.ontology.missing), *extractor.notes):
        _log.warning(note)
    return extractor
