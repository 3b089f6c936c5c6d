"""How rules number their chapters and articles."""

import re
from itertools import pairwise

from kg.scripts import HAN

_NUMBER = "[一二三四五六七八九十百千零〇两0-9０-９]+"
_DOTTED = r"[0-9０-９]+(?:[.．][0-9０-９]+)+"

CHAPTER = re.compile(rf"第\s*{_NUMBER}\s*[章节编篇](?![规所的中])[^。；，：]{{0,40}}$")
ARTICLE = re.compile(
    rf"\W{{0,2}}(?P<article>第\s*(?:{_DOTTED}|{_NUMBER})\s*条(?![规所的第中])"
    rf"|(?i:article|rule|clause)\s+\d+(?:\.\d+)*(?=[.:]?\W{{0,2}}\s+[A-Z(])|R\d+(?:\.\d+)*(?=\.\s)"
    rf"|{_DOTTED}(?=\s*(?![千伏兆万米秒分小倍赫])[{HAN}])|{_DOTTED}(?=\.?\s+[A-Z][a-z]))[.:：、*]*\s*"
)
_NEIGHBOURS = "|".join(map("、".join, pairwise("一二三四五六七八九十")))
_TWO_UNITS = rf"(?=(?:{_NEIGHBOURS})[、三四五六七八九十]*[号#段母类次期级])"
"""一、二号主变 may be a first item, or two units. So it opens an item and stays whole."""
CHINESE_MARKER = (
    rf"{_TWO_UNITS}|[（(]{_NUMBER}[)）]\s*"
    rf"|(?:[一二三四五六七八九十]{{1,3}}|[0-9０-９]{{1,2}})[、）]\s*(?![0-9０-９])"
    rf"|[0-9０-９]{{1,2}}[.．)](?=[{HAN}])|[①-⑳]\s*"
)
_CLOSED = re.compile(r"[。；：.;:]\W*$")


def opens_passage(above: str, line: str) -> bool:
    """Whether its number shows that a line does not go on from the one above.

    A reference to an article can wrap to the start of a line too, but has no space after it.
    """
    if CHAPTER.match(line) or CHAPTER.match(above):
        return True
    article = ARTICLE.match(line)
    if _CLOSED.search(above):
        return bool(article or re.match(CHINESE_MARKER, line))
    return bool(article and article["article"][0] == "第" and article[0][-1].isspace())
