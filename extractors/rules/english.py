"""The closed word classes of English that the rules lean on."""

import re

TOKEN = re.compile(r"(?i:no\.)(?= ?\d)|[^\W_]+(?:[-/][^\W_]+)*|\S")

DETERMINERS = frozenset(
    "a an the its their this that these those each every both all any some other another either "
    "one two three four five six seven eight nine ten several own same".split()
)
AUXILIARIES = frozenset(
    "am is are was were be been being can could may might must shall should will would do does did "
    "also then only always still both each all".split()
)
CONJUNCTIONS = frozenset({"and", "or", ","})
FUNCTION_WORDS = (
    DETERMINERS
    | AUXILIARIES
    | CONJUNCTIONS
    | frozenset(
        "about above after against along among around as at because before behind below between "
        "but by during except for from had has have if in inside into it near neither no nor not "
        "of off on once onto out over per since so such than they through to under unless until up "
        "upon via we when where whereas whether which while who whose with within without "
        "you".split()
    )
)


def is_adverb(word: str) -> bool:
    return word.endswith("ly") and word not in {"assembly", "supply", "fly"}
