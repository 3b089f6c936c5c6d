"""Entities by any part of any of their names."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, chain
from typing import Any

import pyoxigraph as ox

from kg import names
from kg.draft import Snapshot
from kg.identity import is_local
from kg.sparql import query_in, run_query
from kg.vocabulary import PREFIXES, is_record


class Index:
    """All names as the lines of one text, which `str.find` goes through in a few milliseconds."""

    def __init__(self, store: Snapshot) -> None:
        results: Any = run_query(store, query_in(__package__, "names"), PREFIXES)
        # In one call, during which other threads run.
        table = results.serialize(format=ox.QueryResultsFormat.TSV).decode()
        rows = (line.split("\t", 1) for line in table.split("\n")[1:-1])
        entries = sorted(
            (is_local(iri), len(name), _folded(name[1 : name.rfind('"')]), iri)
            for term, name in rows
            if not is_record(iri := term[1:-1])
        )
        self._iris = [iri for *_, iri in entries]
        lines = [f"\n {name} " for _, _, name, _ in entries]
        self._text = "".join(lines) + "\n"
        self._starts = [0, *accumulate(map(len, lines))]

    def matching(self, text: str) -> Iterator[str]:
        """The very name first, then those that start with it, then those with all its words.

        Among equals, things come before the sentences and faults of cases, and short before long.
        """
        whole = _folded(text)
        words = sorted({names.singular(word) for word in whole.split()}, key=len, reverse=True)
        seen: set[str] = set()
        with_all = (n for n in self._lines(words[0]) if self._has(n, words)) if words else ()
        for line in chain(self._lines(f"\n {whole} \n"), self._lines(f"\n {whole}"), with_all):
            if (iri := self._iris[line]) not in seen:
                seen.add(iri)
                yield iri

    def _lines(self, piece: str) -> Iterator[int]:
        at = self._text.find(piece)
        while 0 <= at < self._starts[-1]:
            line = bisect_right(self._starts, at) - 1
            yield line
            at = self._text.find(piece, self._starts[line + 1])

    def _has(self, line: int, words: list[str]) -> bool:
        name = self._text[self._starts[line] : self._starts[line + 1]]
        return all(word in name for word in words)


def _folded(text: str) -> str:
    return names.plain(text.replace("-", " ").replace('\\"', '"')).casefold()
