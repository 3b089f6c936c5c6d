"""Predicting, scoring and training, none of which needs a store."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

from extractors.hybrid import open_extractor
from extractors.labelled import Labelled, read_labelled
from extractors.neural.card import Card
from extractors.scoring import Scores, score
from kg.errors import OntokeelError
from kg.schema import Schema

DEFAULT_ENCODER = "intfloat/e5-small-v2"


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
    labeller = open_extractor(
        Schema.load(domain), extractor, Path(model) if model else None, encoder
    )
    return labeller.label([texts] if isinstance(texts, str) else list(texts))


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
    labeller = open_extractor(schema, extractor, Path(model) if model else None, encoder)
    return score(list(labeller.label([text.text for text in gold])), gold, schema)


def train(
    train: str | Path | Sequence[str | Path],
    dev: str | Path,
    domain: str | Path,
    out: str | Path,
    *,
    encoder: str = DEFAULT_ENCODER,
    epochs: int = 8,
    seed: int = 0,
    progress: Callable[[str, float], None] = lambda what, share: None,
) -> Card:
    """Train a model on files of labelled text, and set its confidence threshold on `dev`."""
    if not all(map(find_spec, ("torch", "transformers", "onnxscript"))):
        raise OntokeelError("Training needs torch. Install ontokeel with its train extra.")
    if epochs < 1:
        raise OntokeelError(f"--epochs is {epochs}, and must be 1 or more.")
    schema = Schema.load(domain)
    files = [train] if isinstance(train, str | Path) else train
    texts = [text for file in files for text in read_labelled(Path(file), schema)]
    dev_texts = read_labelled(Path(dev), schema)
    try:
        Path(out).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OntokeelError(
            f"{out}: the model cannot be written here: {error.strerror}."
        ) from error

    from extractors.neural.fitting import Recipe
    from extractors.training import train_model

    return train_model(texts, dev_texts, schema, Recipe(encoder, epochs, seed), Path(out), progress)
