"""`ontokeel.toml`: a project's defaults for the command line."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kg.errors import OntokeelError, did_you_mean
from kg.places import is_url

_FILE = "ontokeel.toml"
STORE_KEYS = ("store", "query_path", "update_path", "store_timeout")
_PATHS = ("store", "model", "report", "baseline", "shapes")
_NAMES_OR_PATHS = {"domain": Path.is_file, "encoder": Path.is_dir}
_WORDS = ("scope", "extractor", "pdf_reader", "lang", "date_order", "scheduler", *STORE_KEYS[1:3])
_LISTS = ("text_column", "column")
_NUMBERS = ("min_confidence", "max_quarantined", "workers", "store_timeout")
_KEYS = (*_PATHS, *_NAMES_OR_PATHS, *_WORDS, *_LISTS, *_NUMBERS)


@dataclass(frozen=True)
class Settings:
    root: Path = Path()
    """The folder that documents' names are relative to."""
    defaults: dict[str, Any] = field(default_factory=dict)


def find_settings() -> Settings:
    """The settings in the working directory, or in the nearest folder above it that has any."""
    for steps, folder in enumerate([Path.cwd(), *Path.cwd().parents]):
        if (folder / _FILE).is_file():
            return _read(Path(*[".."] * steps, _FILE))
    return Settings()


def _read(path: Path) -> Settings:
    from kg.text_files import read_text

    try:
        content = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise OntokeelError(f"{path}: this is not well-formed TOML: {error}.") from error
    defaults = {"store": "ontokeel-store", "report": "ontokeel-report"}
    defaults |= {key.replace("-", "_"): value for key, value in content.items()}
    return Settings(path.parent, {key: _value(key, value, path) for key, value in defaults.items()})


def _value(key: str, value: Any, path: Path) -> Any:
    if key not in _KEYS:
        hint = did_you_mean(key, _KEYS).replace("_", "-")
        raise OntokeelError(f"{path}: {key} is not a setting.{hint}")
    values = value if key in ("shapes", *_LISTS) and isinstance(value, list) else [value]
    if not all(type(each) in ((int, float) if key in _NUMBERS else (str,)) for each in values):
        raise OntokeelError(
            f"{path}: {key} must be {'a number' if key in _NUMBERS else 'text in quotes'}."
        )
    if key == "shapes":
        return [str(path.parent / each) for each in values]
    if key in _LISTS:
        return values
    is_path = key in _PATHS and not is_url(value)
    is_beside = key in _NAMES_OR_PATHS and _NAMES_OR_PATHS[key](path.parent / value)
    if is_path or is_beside:
        return str(path.parent / value)
    return value
