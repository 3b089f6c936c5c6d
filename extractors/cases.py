"""Which sentences make a case, and the facts that hold across one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

from rdflib import RDFS

from extractors.labelled import Labelled
from extractors.reading.document import Document, Sentence
from kg import names
from kg.facts import Evidence, Named, Proposal
from kg.ontology import OK
from kg.schema import Schema
from kg.steering import Steering

LONGEST_CASE = 200
"""Sentences. The facts across a case grow with the square of its length."""


@dataclass(frozen=True)
class Member:
    """An entity of a case, with the passage that gives it."""

    named: Named
    evidence: Evidence
    is_certain: bool


def contexts(document: Document) -> list[str | None]:
    """For each sentence, the case whose course bears on its role: its row, or its paragraph.

    A sentence that is a paragraph by itself may stand anywhere in its case.
    """
    if document.rows:
        return [str(sentence.page) for sentence in document.sentences]
    sizes = Counter(sentence.paragraph for sentence in document.sentences)
    return [str(s.paragraph) if sizes[s.paragraph] > 1 else None for s in document.sentences]


class Cases:
    def __init__(self, schema: Schema) -> None:
        self._steering = steering = Steering(schema)
        self._admits = cache(schema.admits)
        self._across = steering.marked(OK.acrossCase)
        self.opening_roles = {
            role
            for role, iri in steering.roles.items()
            if any(schema.admits(each, RDFS.domain, iri) for each in self._across)
        }
        """Those of the sentences that report a problem, which the others answer."""

    def runs(self, document: Document, texts: Sequence[Labelled]) -> Iterator[range]:
        """A row is a case. In prose, a heading or a paragraph with a new problem opens one."""
        sentences, start, is_answered = document.sentences, 0, False
        for at in range(1, len(sentences)):
            last, this = sentences[at - 1], sentences[at]
            role = texts[at - 1].role
            is_answered |= role in self._steering.roles and role not in self.opening_roles
            if document.rows:
                is_new = this.page != last.page
            else:
                # A log in plain text may have a record on each line.
                starts_line = document.texts[this.page][this.start - 1 : this.start] in ("\n", "\r")
                stands_apart = this.paragraph != last.paragraph or (starts_line and is_answered)
                has_begun = any(text.role in self._steering.roles for text in texts[start:at])
                is_new = this.section != last.section or (
                    stands_apart and has_begun and self._reports(sentences, texts, at)
                )
            if is_new or at - start == LONGEST_CASE:
                yield range(start, at)
                start, is_answered = at, False
        yield range(start, len(sentences))

    def _reports(self, sentences: Sequence[Sentence], texts: Sequence[Labelled], at: int) -> bool:
        """Whether a passage opens with a problem, after perhaps a date or a tail number."""
        own = (n for n in range(at, at + 3) if n < len(texts))
        roles = (texts[n].role for n in own if sentences[n].paragraph == sentences[at].paragraph)
        return next((r for r in roles if r in self._steering.roles), None) in self.opening_roles

    def across(self, members: Sequence[Member]) -> Iterator[Proposal]:
        """Each fact cites its object's passage, and is no surer than either end."""
        best: dict[tuple[str, str], Member] = {}
        for member in sorted(members, key=lambda each: each.evidence.confidence):
            named = member.named
            best[named.class_iri, named.key or names.key(named.text)] = member
        for relation in self._across:
            heads, tails = (
                [m for m in best.values() if self._admits(relation, end, m.named.class_iri)]
                for end in (RDFS.domain, RDFS.range)
            )
            if tails[1:] and self._steering.is_functional(relation):
                continue
            for head, tail in product(heads, tails):
                confidence = min(head.evidence.confidence, tail.evidence.confidence)
                evidence = replace(tail.evidence, confidence=confidence)
                yield Proposal(
                    head.named, relation, tail.named, evidence, head.is_certain and tail.is_certain
                )
