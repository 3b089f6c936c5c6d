"""Short forms given in brackets, as in "ram air turbine (RAT)" or "RAT (ram air turbine)"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from extractors.labelled import Mention
from kg import names

_BRACKETS = re.compile(r" ?[(（]([^()（）]{2,80})[)）]")
_SHORT_FORM = re.compile(r"[^\W\d_][\w/&.-]{1,9}(?: \d)?")


def abbreviates(short: str, long: str) -> bool:
    """Whether the short form's letters come in order in the long one, both starting alike.

    >>> abbreviates("ELACs", "Elevator Aileron Computer"), abbreviates("left", "aileron")
    (True, False)
    """
    short_name, long_name = names.Name.of(short), names.Name.of(long)
    letters = iter(long_name.term)
    return (
        short_name.unit in ("", long_name.unit)
        and 2 * len(short_name.term) <= len(long_name.term)
        and any(word[0] == short_name.term[0] for word in names.words(long))
        and all(letter in letters for letter in short_name.term.removesuffix("s"))
    )


def bracketed(text: str, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, Mention]]:
    """Each long form with its short form, which takes the long form's class and confidence."""
    for mention in mentions:
        words = text[mention.start : mention.end]
        if not (brackets := _BRACKETS.match(text, mention.end)):
            continue
        inner = replace(mention, start=brackets.start(1), end=brackets.end(1))
        if _is_short_form(brackets[1], words, text):
            yield mention, inner
        elif _is_short_form(words, brackets[1], text) and _has_initials(words, brackets[1]):
            yield inner, mention


def _is_short_form(short: str, long: str, text: str) -> bool:
    looks_short = short[:2].isupper() or (text[1:].islower() and _has_initials(short, long))
    return bool(_SHORT_FORM.fullmatch(short)) and looks_short and abbreviates(short, long)


def _has_initials(short: str, long: str) -> bool:
    letters = iter(short.casefold())
    return all(word[0] in letters for word in names.words(long) if word not in ("and", "of"))
