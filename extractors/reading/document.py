"""A document as sentences, each with the passage that it was read from."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, groupby

from extractors.reading.blocks import Block
from extractors.reading.numbering import ARTICLE, CHAPTER, CHINESE_MARKER
from extractors.reading.raised import without_footnote_marks
from extractors.reading.sentences import announces_list, is_lead_in, sentence_spans
from kg.scripts import HAN, has_han

_TYPED_MARKER = re.compile(rf"{CHINESE_MARKER}|\((?:\d{{1,2}}|[a-z]|[ivx]{{2,4}})\)\s+|[a-z]\)\s+")
_CHINESE_GAP = re.compile(f"(?<=[{HAN}，、；：。）]) | (?=[{HAN}，、；：。（])")
_LONGEST_LIST = 4_000
"""An item further than this many characters from its lead-in is quoted alone."""


@dataclass(frozen=True)
class Sentence:
    text: str
    """What extractors read: on one line, without markup, and for a list item after its lead-in."""
    lead_in: int
    """How many characters of the text are the lead-in."""
    page: int
    start: int
    end: int
    section: str | None
    article: str | None = None
    paragraph: int = 0
    """The same for the sentences of a paragraph and for the items of its list."""


@dataclass(frozen=True)
class Row:
    number: int
    sheet: str | None
    text: str
    cells: Mapping[str, str]
    """The others, by their headings."""


@dataclass(frozen=True)
class Content:
    """What a reader found in a file."""

    blocks: Iterable[Block]
    pages: int = 1
    source: str | None = None
    """The decoded file, for the formats whose offsets count in it."""
    without_markup: Callable[[str], str] = str
    unread_pages: Mapping[int, str] = field(default_factory=dict)
    figure_pages: Sequence[int] = ()
    rows: Mapping[int, Row] = field(default_factory=dict)
    """In a table of records, each page is a row."""


@dataclass(frozen=True)
class Document:
    sentences: list[Sentence]
    pages: int
    texts: Mapping[int, str]
    """By page, the text in which its sentences' offsets count."""
    texts_are_the_file: bool
    unread_pages: Mapping[int, str]
    """By page, why it could not be read."""
    figure_pages: Sequence[int]
    """Those whose body is nothing but a picture."""
    rows: Mapping[int, Row]

    def quote(self, sentence: Sentence) -> str:
        return self.texts[sentence.page][sentence.start : sentence.end]


_Dividing = Callable[[Sequence[Block], Callable[[str], str], Iterator[int]], Iterator[Sentence]]


def assemble(content: Content) -> Document:
    return _assembled(content, _sentences)


def assemble_whole_blocks(content: Content) -> Document:
    """Each block stands as one sentence."""
    return _assembled(content, _whole_blocks)


def _assembled(content: Content, divide: _Dividing) -> Document:
    blocks = list(content.blocks)
    if content.rows:
        by_row = groupby(blocks, lambda block: block.origins[0].page)
        paragraphs = count()
        sentences = [each for _, own in by_row for each in divide(list(own), str, paragraphs)]
        texts = {page: row.text for page, row in content.rows.items()}
    elif content.source is not None:
        sentences = list(divide(blocks, content.without_markup, count()))
        texts = {sentence.page: content.source for sentence in sentences}
    else:
        text, blocks, starts = _laid_out(blocks)
        sentences, texts = _by_page(list(divide(blocks, str, count())), text, starts)
    in_file = content.source is not None
    return Document(
        sentences,
        content.pages,
        texts,
        in_file,
        content.unread_pages,
        content.figure_pages,
        content.rows,
    )


def _whole_blocks(
    blocks: Sequence[Block], without_markup: Callable[[str], str], paragraphs: Iterator[int]
) -> Iterator[Sentence]:
    for block, paragraph in zip(blocks, paragraphs, strict=False):
        first, last = block.origin(0), block.origin(len(block.text) - 1)
        text = unwrapped(without_markup(block.text))
        yield Sentence(text, 0, first.page, first.offset, last.offset + 1, None, None, paragraph)


def unwrapped(text: str) -> str:
    """On one line, as an extractor is given it."""
    words = without_footnote_marks(text).replace("\xad", "").split()
    return _CHINESE_GAP.sub("", " ".join(words))


def _sentences(
    blocks: Sequence[Block], without_markup: Callable[[str], str], paragraphs: Iterator[int]
) -> Iterator[Sentence]:
    def plain(text: str) -> str:
        return unwrapped(without_markup(text))

    titles = {plain(block.text) for block in blocks if block.kind == "heading"}
    section, article, paragraph = None, None, 0
    lead_ins: list[tuple[float, Sentence]] = []
    for block in map(_as_numbered, blocks):
        if lead_ins and _is_sub_article(block, lead_ins[-1][1]):
            block = replace(block, kind="item", depth=lead_ins[-1][0] + 0.5)
        depth = {"item": block.depth, "paragraph": block.depth - 0.5, "heading": -1}[block.kind]
        lead_ins = [(outer, lead_in) for outer, lead_in in lead_ins if outer < depth]
        if block.kind == "heading":
            section, article = _headed(block.text, without_markup, section)
            continue
        # A list of the headings is a table of contents.
        if block.kind == "item" and not lead_ins and plain(block.text) in titles:
            continue
        numbered, skipped = _numbering(block)
        article = numbered or article
        lead_in = lead_ins[-1][1] if lead_ins and block.kind == "item" else None
        paragraph = paragraph if lead_in else next(paragraphs)
        leading = None
        for index, (text, page, start, end) in enumerate(_divided(block, skipped, plain)):
            sentence = Sentence(text, 0, page, start, end, section, article, paragraph)
            if lead_in and index == 0:
                sentence = _after(lead_in, sentence)
            if any(character.isalpha() for character in text):
                yield sentence
            if is_lead_in(sentence.text) or not (leading and announces_list(leading.text)):
                leading = sentence if is_lead_in(sentence.text) else None
        if leading:
            lead_ins.append((depth, leading))


def _headed(
    heading: str, without_markup: Callable[[str], str], section: str | None
) -> tuple[str | None, str | None]:
    """The section and the article after a heading. A bare article's number keeps the section."""
    title = " ".join(without_markup(heading).split()) or None
    number = ARTICLE.match(f"{heading} A")
    if not number or number["article"][0].isdigit():
        return title, None
    return section if number.end() >= len(heading) else title, number["article"]


def _numbering(block: Block) -> tuple[str | None, int]:
    """The article that a block opens, and where its words start."""
    if number := ARTICLE.match(block.text):
        article = number["article"]
        return "".join(article.split()) if "第" in article else article, number.end()
    marker = _TYPED_MARKER.match(block.text) if block.kind == "item" else None
    return None, marker.end() if marker else 0


def _divided(
    block: Block, skipped: int, plain: Callable[[str], str]
) -> Iterator[tuple[str, int, int, int]]:
    """Each sentence's text, page, start and end."""
    for start, end in sentence_spans(block.text[skipped:]):
        first, last = block.origin(skipped + start), block.origin(skipped + end - 1)
        text = plain(block.text[skipped + start : skipped + end])
        yield text, first.page, first.offset, last.offset + 1


def _is_sub_article(block: Block, lead_in: Sentence) -> bool:
    """As 4.2.1 is of 4.2."""
    return bool(lead_in.article) and block.text.startswith(f"{lead_in.article}.")


def _as_numbered(block: Block) -> Block:
    """Chinese documents mostly type their chapters' and items' numbers into plain paragraphs."""
    if block.kind == "paragraph" and CHAPTER.match(block.text):
        return replace(block, kind="heading")
    if block.kind == "paragraph" and _TYPED_MARKER.match(block.text):
        return replace(block, kind="item")
    return block


def _after(lead_in: Sentence, item: Sentence) -> Sentence:
    opening = lead_in.text.rstrip(" .:：—–-") + ("：" if has_han(lead_in.text[-2:]) else ": ")
    item = replace(item, text=opening + item.text, lead_in=len(opening))
    if item.end - lead_in.start > _LONGEST_LIST:
        return item
    return replace(item, page=lead_in.page, start=lead_in.start)


def _laid_out(blocks: Iterable[Block]) -> tuple[str, list[Block], dict[int, int]]:
    """The blocks as one text, the blocks with their offsets in it, and where each page starts."""
    parts, placed, length = [], [], 0
    starts: dict[int, int] = {}
    for block in blocks:
        marker = "• " if block.kind == "item" else ""
        origins = tuple(o._replace(offset=length + len(marker) + o.at) for o in block.origins)
        for origin in origins:
            starts.setdefault(origin.page, origin.offset if origin.at else length)
        placed.append(replace(block, origins=origins))
        parts.append(f"{marker}{block.text}\n")
        length += len(parts[-1])
    return "".join(parts), placed, starts


def _by_page(
    sentences: list[Sentence], text: str, starts: Mapping[int, int]
) -> tuple[list[Sentence], dict[int, str]]:
    """Give each page its own text, running on to the end of the last quote that starts on it."""
    breaks = sorted([*starts.values(), len(text) + 1])
    ends = {page: breaks[bisect_right(breaks, start)] for page, start in starts.items()}
    for sentence in sentences:
        ends[sentence.page] = max(ends[sentence.page], sentence.end)
    shifted = [
        replace(each, start=each.start - starts[each.page], end=each.end - starts[each.page])
        for each in sentences
    ]
    return shifted, {page: text[start : ends[page]] for page, start in starts.items()}
