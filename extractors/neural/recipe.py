"""The switches of the one network, and the presets that set them."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Literal

from kg.errors import OntokeelError, did_you_mean
from kg.scripts import Language


@dataclass(frozen=True)
class Recipe:
    preset: str
    encoder: str | None = None
    """A pretrained one, by its name on the hub or its folder. Without, embeddings are learnt."""
    features: tuple[str, ...] = ("case",)
    layers: Literal["none", "bilstm", "transformer"] = "none"
    tags: Literal["bio", "bilou", "spans"] = "bio"
    relater: Literal["table", "bilstm", "tree"] = "table"
    two_stages: bool = True
    gate: bool = False
    mask: bool = True
    hierarchy: bool = True
    quantised: bool = False
    swapped: float = 0.0
    """The share of mentions that give way to others in training, so that wording decides."""
    widest_span: int = 0
    language: Language = "en"
    lowercase: bool = False
    """Chinese encoders know Latin letters in lower case only. The case feature keeps the rest."""
    learning_rate: float = 1e-3
    batch_size: int = 16
    epochs: int = 0
    seed: int = 0

    @property
    def is_compiled(self) -> bool:
        """The papers' recurrent and tree layers run in torch only."""
        return self.encoder is not None and self.layers == "none"


_SMALL = {
    "en": "intfloat/e5-small-v2",
    "zh": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
_BASE = {"en": "FacebookAI/roberta-base", "zh": "google-bert/bert-base-chinese"}
_UNCASED_BASE = "google-bert/bert-base-uncased"
_ENCODERS = {"fast": _SMALL, "accurate": _BASE, "paper-001": _SMALL}

PRESETS = {
    recipe.preset: recipe
    for recipe in [
        Recipe("fast", quantised=True, swapped=0.15),
        Recipe("accurate", swapped=0.15),
        Recipe(
            "paper-000",
            features=("word2vec", "pos", "dictionary", "frequency"),
            layers="transformer",
            relater="bilstm",
            learning_rate=3e-3,
        ),
        Recipe(
            "paper-001",
            features=("dictionary",),
            layers="bilstm",
            tags="bilou",
            relater="tree",
            two_stages=False,
            gate=True,
            learning_rate=2e-3,
        ),
        Recipe("paper-002", features=("word2vec", "words"), layers="bilstm", learning_rate=4e-3),
    ]
}
_SWITCHES = {"two-stages": "two_stages", "gate": "gate", "mask": "mask", "hierarchy": "hierarchy"}


def recipe_for(
    preset: str,
    language: Language,
    is_cased: bool,
    encoder: str | None = None,
    without: Collection[str] = (),
) -> Recipe:
    """A preset, with some of its parts switched off."""
    if preset not in PRESETS:
        raise OntokeelError(
            f"{preset}: there is no such preset. Choose {', '.join(PRESETS)}."
            f"{did_you_mean(preset, PRESETS)}"
        )
    recipe = PRESETS[preset]
    if encoder and preset not in _ENCODERS:
        raise OntokeelError(f"The preset {preset} learns its own embeddings. Leave out --encoder.")
    parts = [
        *recipe.features,
        *(name for name, field in _SWITCHES.items() if getattr(recipe, field)),
    ]
    for part in sorted(set(without) - set(parts)):
        raise OntokeelError(f"--without {part}: the parts of {preset} are {', '.join(parts)}.")
    switched: dict[str, Any] = {_SWITCHES[part]: False for part in without if part in _SWITCHES}
    if preset == "accurate" and language == "en" and not is_cased:
        encoder = encoder or _UNCASED_BASE
    return replace(
        recipe,
        encoder=encoder or _ENCODERS.get(preset, {}).get(language),
        features=tuple(feature for feature in recipe.features if feature not in without),
        language=language,
        lowercase=language == "zh",
        **switched,
    )


def sized(recipe: Recipe, texts: int, words: int) -> Recipe:
    """A small corpus gets more and smaller steps, and a large one may move the encoder further."""
    passes = max(6, min(int(140 / words**0.25), 30)) * (1 if recipe.encoder else 2)
    return replace(
        recipe,
        epochs=recipe.epochs or passes,
        batch_size=max(6, min(round(320 * texts / words), texts // 50, 16)),
        learning_rate=recipe.learning_rate * (2 if recipe.encoder and words > 200_000 else 1),
    )
