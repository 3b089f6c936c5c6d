"""A model folder's card: what the model is, what it stands on and what it scored."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from kg.errors import OntokeelError

FORMAT = 1
CARD, ADAPTER, TAGGER, RELATER = "card.json", "adapter.safetensors", "tagger.onnx", "relater.onnx"


@dataclass(frozen=True)
class Card:
    ontology: str
    classes: list[str]
    relations: list[str]
    encoder: str
    """A name on the Hugging Face hub, or a folder."""
    encoder_digest: str
    min_confidence: float = 0.0
    """The confidence from which up relations were right nine times in ten on dev text."""
    training: dict[str, Any] = field(default_factory=dict)
    dev_scores: dict[str, Any] = field(default_factory=dict)

    @staticmethod
    def read(folder: Path) -> "Card":
        try:
            content = json.loads((folder / CARD).read_bytes())
            version = content.pop("format")
            if version != FORMAT:
                raise OntokeelError(
                    f"{folder}: the model has format {version}, and this release reads {FORMAT}. "
                    "Upgrade ontokeel."
                )
            return Card(**content)
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise OntokeelError(
                f"{folder}: this is not a model folder, as it has no readable {CARD}. "
                "Name a folder that `ontokeel train` wrote."
            ) from error

    def write(self, folder: Path) -> None:
        content = json.dumps({"format": FORMAT, **asdict(self)}, indent=2, ensure_ascii=False)
        (folder / CARD).write_text(content + "\n", encoding="utf-8")
