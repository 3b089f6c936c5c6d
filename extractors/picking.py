"""Choosing the texts that are most worth labelling next."""

import heapq
from collections import Counter
from collections.abc import Sequence

from extractors.labelled import Labelled


def most_worth_labelling(texts: Sequence[Labelled], count: int) -> list[int]:
    """The indexes of the texts with the most doubt in them, best first.

    Doubt about a name counts half as much for each picked text that has the name already, so the
    picks are not all about one thing.
    """
    doubts = [_doubts(text) for text in texts]
    seen: Counter[str] = Counter()

    def worth(index: int) -> float:
        # Long texts cost more to label.
        total = sum(doubt / 2 ** seen[name] for name, doubt in doubts[index])
        return float(total / max(len(texts[index].text), 40) ** 0.5)

    distinct = {text.text: index for index, text in reversed(list(enumerate(texts)))}
    waiting = sorted((-worth(index), index) for index in distinct.values())
    picked: list[int] = []
    while waiting and len(picked) < count:
        claimed, index = heapq.heappop(waiting)
        # Worth only ever falls, so a text that has kept its worth is still the best.
        if -claimed > worth(index):
            heapq.heappush(waiting, (-worth(index), index))
        else:
            picked.append(index)
            seen.update({name for name, _ in doubts[index]})
    return picked


def _doubts(text: Labelled) -> list[tuple[str, float]]:
    guesses = [
        *((index, mention.confidence) for index, mention in enumerate(text.entities)),
        *((link.head, link.confidence) for link in text.relations),
    ]
    return [(text.words_of(at).casefold(), min(sure, 1 - sure) + 0.01) for at, sure in guesses]
