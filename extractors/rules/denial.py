"""Telling when a sentence denies a relation, or only asks about it.

The network learns this too. The rule stands behind it because a denial read as a fact is the
worst error there is, so where the scope of a negation is unclear the relation is dropped.
"""

import re

from extractors.labelled import Mention

_NEGATION = re.compile(
    r"\b(?:not(?! (?:only|just|shown|illustrated|limited))|no(?!\.? ?\d)|never|neither|nor|none"
    r"|cannot|without|unable|incapable|rather than|instead of|other than|except|fail(?:s|ed)? to"
    r"|cease[sd]? to|independent(?:ly)? (?:of|from)|(?:isolat|disconnect|decoupl)ed from"
    r"|los(?:es?|t) (?:control|command)|prevented from)\b(?!-)|n['’]t\b"
    r"|没有|并未|未[见发出]|不[是属由含]|不包[含括]|是否",
    re.I,
)
_NEW_CLAUSE = re.compile(
    r"[;)，；但]|\b(?:but|whereas|while|although|though|yet|so|because|since|until|unless|if|when"
    r"|instead(?! of))\b|\band (?:is|are|was|were|it|they|can|must|will|has|have)\b",
    re.I,
)
_ASIDE = re.compile(
    r"(?:\b(?:which|that|when|if|unless|while|although|because|since|where|once|with)\b"
    r"|, )[^,;]*$",
    re.I,
)
_DENIED_SUBJECT = re.compile(
    r"\b(?:no(?!\.? ?\d| longer| more| less)|neither|nor|none of|not(?: by| from| to)?|rather than"
    r"|instead of|never)\s+(?:(?!and\b|but\b|if\b|when\b)[\w-]+\s+){0,2}$"
    r"|\bno (?:[\w-]+ ){1,4}(?:between|from)\b[^,;]*$"
    r"|\b(?:not true|not the case|false|untrue|incorrect to say) that\b[^;]*$"
    r"|^\W*(?:at no (?:time|point)|in no (?:case|\w+)|under no \w+|never|do not)\b[^,;]*$",
    re.I,
)
_DENIED_TOGETHER = re.compile(r"\s+(?:are|were|can|do|must|have) ?(?:not|never|no|n['’]t)\b", re.I)
_AND = re.compile(r"\s+and(?: the)?\s+", re.I)
_RULING_OUT = re.compile(
    r"(?:\b(?:no(?!\.? ?\d)|not|without|nil|negative|free of|any|for|if|whether)\b"
    r"|[无未没]|是否|如果|防止)(?:(?!\bbut\b|但)[^,;，；])*$",
    re.I,
)
_BECAUSE_OF = re.compile(
    r"\b(?:divert|return|abort|reject|declar|ground|defer|writ|wrote|remov|replac)\w*"
    r"(?: (?!and\b|to (?:check|inspect|test))[\w/-]+){0,3} for\b",
    re.I,
)


def is_denied(text: str, one: Mention, other: Mention) -> bool:
    first, second = sorted((one, other))
    between = re.sub(r"\([^()]*\)", "", text[first.end : second.start])
    return bool(
        text.rstrip().endswith(("?", "？"))
        or _DENIED_SUBJECT.search(text[max(first.start - 200, 0) : first.start])
        or any(_reaches_end(between, negation) for negation in _NEGATION.finditer(between))
        or (_AND.fullmatch(between) and _DENIED_TOGETHER.match(text, second.end))
    )


def _reaches_end(words: str, negation: re.Match[str]) -> bool:
    before, after = words[: negation.start()], words[negation.end() :]
    # In "X, when not in use, drives Y" a comma closes the aside; in a list it does not.
    closed = _ASIDE.search(before) and re.search(r",\s+(?!(?:the|an?|or|and|nor)\b)\w+s?\b", after)
    return not (closed or _NEW_CLAUSE.search(after))


def is_ruled_out(text: str, mention: Mention) -> bool:
    """Whether a mention is denied or only looked for, as in "no leaks" and "是否卡阻"."""
    before = text[max(mention.start - 80, 0) : mention.start]
    return bool(_RULING_OUT.search(_BECAUSE_OF.sub(lambda found: found[0][:-3], before)))
