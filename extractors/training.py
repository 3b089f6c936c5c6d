"""From labelled text to a model folder."""

import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
import transformers

from extractors.hybrid import HybridExtractor
from extractors.labelled import Labelled
from extractors.neural.batches import Batches
from extractors.neural.card import Card
from extractors.neural.checkpoint import WEIGHTS, encoder_file
from extractors.neural.compiling import compile_network
from extractors.neural.fitting import Recipe, fit, step_count
from extractors.neural.network import Network
from extractors.neural.sessions import encoder_digest
from extractors.neural.tokens import Vocabulary
from extractors.scoring import confidence_for_precision, score
from kg.schema import Schema

_PRECISION = 0.9


def train_model(
    train: Sequence[Labelled],
    dev: Sequence[Labelled],
    schema: Schema,
    recipe: Recipe,
    out: Path,
    progress: Callable[[str, float], None],
) -> Card:
    """The folder `out` is written to only once the model is whole."""
    started = time.monotonic()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.manual_seed(recipe.seed)
    # A missing encoder gets our message here, and would get a traceback from transformers.
    encoder_file(recipe.encoder, WEIGHTS)
    batches = Batches(train, schema, Vocabulary(recipe.encoder))
    network = Network(recipe.encoder, len(schema.classes), len(schema.relations))
    for step, loss in enumerate(fit(network, batches, recipe), 1):
        progress(f"training, loss {loss:5.2f}", step / step_count(batches, recipe))

    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        compile_network(network, folder)
        minutes = round((time.monotonic() - started) / 60, 1)
        Card(
            ontology=schema.ontology.iri,
            classes=list(schema.classes),
            relations=list(schema.relations),
            encoder=recipe.encoder,
            encoder_digest=encoder_digest(folder, recipe.encoder),
            training={"texts": len(train), "dev_texts": len(dev), "minutes": minutes}
            | asdict(recipe),
        ).write(folder)
        card = calibrate(folder, dev, schema)
        for file in folder.iterdir():
            shutil.copyfile(file, out / file.name)
    return card


def calibrate(folder: Path, dev: Sequence[Labelled], schema: Schema) -> Card:
    """Score a model as users will run it, and write the scores and its threshold on its card."""
    predicted = list(HybridExtractor(schema, folder).label([text.text for text in dev]))
    card = replace(
        Card.read(folder),
        min_confidence=confidence_for_precision(_PRECISION, predicted, dev, schema),
        dev_scores=score(predicted, dev, schema).to_json(),
    )
    card.write(folder)
    return card
