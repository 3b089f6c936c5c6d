"""A model folder's card: what the model is, what it learnt from and what it scored."""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from extractors.neural.calibration import Calibration
from extractors.neural.recipe import Recipe
from kg.errors import OntokeelError
from kg.scripts import Language

FORMAT = 1
CARD, LEXICON, TORCH_WEIGHTS = "card.json", "lexicon.json", "weights.safetensors"
ADAPTER, TAGGER, RELATER = "adapter.safetensors", "tagger.onnx", "relater.onnx"
SCREEN = "screen.safetensors"
MODEL_FILES = (LEXICON, TORCH_WEIGHTS, ADAPTER, TAGGER, RELATER, SCREEN)
STATING, SILENT = "(states a relation)", "(states none)"
"""The gate's classes for text that is labelled with no roles."""


@dataclass(frozen=True)
class Card:
    ontology: str
    classes: dict[str, list[str]]
    """Each class by its label, with its IRI and then those of the classes above it."""
    relations: dict[str, str]
    recipe: Recipe
    other_languages: list[Language] = field(default_factory=list)
    """Those that a tenth or more of its training text is in, besides the recipe's."""
    roles: dict[str, bool] = field(default_factory=dict)
    """The gate's classes of sentences, and whether relations are looked for in each."""
    role_order: dict[str, list[float]] = field(default_factory=dict)
    """How a place in a case shifts the odds of each role. See `extractors.neural.roles`."""
    modal_classes: list[str] = field(default_factory=list)
    """Those whose mentions it gives a modality."""
    drops_denials: bool = True
    """False where the training text labels relations under a negation, as fault reports do."""
    uses_terms: bool = True
    """Whether the ontology's dictionary corrects and completes its mentions. Dev text decides."""
    encoder_digest: str = ""
    calibration: Calibration = field(default_factory=Calibration)
    min_confidence: float = 0.0
    """The confidence from which up relations were right nine times in ten on dev text."""
    training: dict[str, Any] = field(default_factory=dict)
    dev_scores: dict[str, Any] = field(default_factory=dict)

    @staticmethod
    def read(folder: Path) -> "Card":
        try:
            content = versioned(folder / CARD, FORMAT)
            recipe = Recipe(**content["recipe"])
            content["recipe"] = replace(recipe, features=tuple(recipe.features))
            content["calibration"] = Calibration(**content["calibration"])
            return Card(**content)
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise OntokeelError(
                f"{folder}: this is not a model folder, as it has no readable {CARD}. "
                "Name a folder that `ontokeel train` wrote."
            ) from error

    def write(self, folder: Path) -> None:
        content = json.dumps({"format": FORMAT, **asdict(self)}, indent=2, ensure_ascii=False)
        (folder / CARD).write_text(content + "\n", encoding="utf-8")


def versioned(path: Path, expected: int) -> dict[str, Any]:
    """The content of a model's JSON file, if it is in the format that this release reads."""
    content: dict[str, Any] = json.loads(path.read_bytes())
    if (version := content.pop("format")) != expected:
        raise OntokeelError(
            f"{path}: the model has format {version}, and this release reads {expected}. "
            "Upgrade ontokeel."
        )
    return content
