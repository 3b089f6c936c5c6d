"""Deciding which facts give way when together they break a shape."""

from collections.abc import Callable, Sequence
from typing import TypeVar

_T = TypeVar("_T")


def losers(ranked: Sequence[_T], conflict: Callable[[Sequence[_T]], bool]) -> list[_T]:
    """Going from the best down, those that conflict with the ones kept so far.

    Whole stretches that raise no conflict are kept in one trial.

    >>> losers([5, 4, 3, 1], lambda kept: sum(kept) > 10)
    [3]
    """
    kept: list[_T] = []
    lost: list[_T] = []
    waiting = [list(ranked)]
    while waiting:
        stretch = waiting.pop()
        if not conflict([*kept, *stretch]):
            kept += stretch
        elif len(stretch) <= 1:
            lost += stretch
        else:
            half = len(stretch) // 2
            waiting += [stretch[half:], stretch[:half]]
    return lost
