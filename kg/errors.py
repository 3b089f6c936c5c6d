"""The one exception that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class OntokeelError(Exception):
    """The work could not be done. The message names the place, the cause and the way out."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A closing sentence for a message about a mistyped word, or nothing if none is close.

    >>> did_you_mean("Valv", ["Valve", "Pump"])
    ' Did you mean Valve?'
    """
    return "".join(f" Did you mean {match}?" for match in get_close_matches(word, list(known), 1))


def needs_extra(name: str) -> str:
    return f"needs ontokeel's {name} extra. In its clone, run: pip install '.[{name}]'"
