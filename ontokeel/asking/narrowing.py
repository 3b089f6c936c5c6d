"""The parts of a question that only narrow its answer: "on the A320", "besides the ELAC"."""

import re
from collections.abc import Callable, Collection, Iterable

_EXCLUDING = re.compile(
    r",? ?\b(?:besides|except(?: for)?|other than|apart from|aside from|excluding)\b|除了", re.I
)
_JOINING = re.compile(r"\b(?:and|or)\b|[和与、]", re.I)
_CLOSING = re.compile(r"^(?:[以之]?外)?[,，]?")
_WORD_END = re.compile(r"(?<=\w)(?![A-Za-z\d])")


def without_scope(text: str, scopes: Iterable[str]) -> tuple[str, str | None]:
    for scope in sorted(scopes, key=len, reverse=True):
        name = re.escape(scope)
        phrase = rf"\b(?:on|in|for|of) (?:the |an? )?{name}(?=\s*(?:[,.?？]|$))|^在?{name}[上中的]"
        found = re.search(phrase, text, re.I)
        if found and not _EXCLUDING.search(text, max(found.start() - 12, 0), found.start()):
            return f"{text[: found.start()]} {text[found.end() :]}".strip(" ,，"), scope
    return text, None


def without_exception(
    text: str, named_by: Callable[[str], Collection[str]]
) -> tuple[str, Collection[str]]:
    """Also gives the IRIs that are excepted: those of the names after the word for it."""
    if marker := _EXCLUDING.search(text):
        rest = text[marker.end() :]
        for end in reversed([each.end() for each in _WORD_END.finditer(rest)]):
            each = [named_by(name) for name in _JOINING.split(rest[:end])]
            if iris := named_by(rest[:end]) or (set[str]().union(*each) if all(each) else ()):
                rest = _CLOSING.sub("", rest[end:].lstrip())
                return f"{text[: marker.start()]} {rest}".strip(" ,，"), iris
    return text, ()
