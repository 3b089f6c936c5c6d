"""The closed word classes of English that the rules lean on."""

import re
from itertools import pairwise

from kg.scripts import HAN

TOKEN = re.compile(rf"(?i:no\.)(?= ?\d)|[^\W_{HAN}]+(?:[-/][^\W_{HAN}]+)*|\S")
"""A Chinese character is one."""

DETERMINERS = frozenset(
    "a an the its their this that these those each every both all any some other another either "
    "one two three four five six seven eight nine ten several own same".split()
)
AUXILIARIES = frozenset(
    "am is are was were be been being can could may might must shall should will would do does did "
    "also then only always still both each all".split()
)
_FINITE = frozenset({"is", "are", "has", "have", "must", "do", "does"})
CONJUNCTIONS = frozenset({"and", "or", ","})
PREPOSITIONS = frozenset(
    "about above after against along among around as at before behind below between by during "
    "except for from in inside into near of off on onto out over per since through to under until "
    "up upon via with within without".split()
)
FUNCTION_WORDS = frozenset(
    [
        *(*DETERMINERS, *AUXILIARIES, *CONJUNCTIONS, *PREPOSITIONS),
        *"because but had has have if it neither no nor not once so such than they unless we when "
        "where whereas whether which while who whose you".split(),
    ]
)


def is_adverb(word: str) -> bool:
    return word.endswith("ly") and word not in {"assembly", "supply", "fly"}


def reads_as_clause(text: str) -> bool:
    """Whether words without a full stop have a verb, by an auxiliary or an object after it.

    >>> reads_as_clause("ELAC 1 CONTROLS THE RUDDER"), reads_as_clause("CONTROL OF THE RUDDER")
    (True, False)
    """
    words = text.lower().split()
    return not _FINITE.isdisjoint(words) or any(
        following in ("the", "an", "both", "each", "its")
        and word.isalpha()
        and word not in FUNCTION_WORDS
        and not word.endswith("ing")
        for word, following in pairwise(words[1:])
    )


def is_jumble(text: str) -> bool:
    """Whether a text is a figure's labels run together, each with its own capital.

    >>> is_jumble("Wire core Cover plate Contact spring Primary winding Coil core Vibrator arm")
    True
    """
    seams = (match[1] for match in re.finditer(r"\b([a-z]+) (?=[A-Z][a-z]+ [a-z])", text))
    return sum(word not in FUNCTION_WORDS for word in seams) >= 4
