"""Transitive closure."""

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def reachable(starts: Iterable[T], next_of: Callable[[T], Iterable[T]]) -> set[T]:
    """In any number of steps, or none."""
    waiting = list(found := set(starts))
    while waiting:
        for node in next_of(waiting.pop()):
            if node not in found:
                found.add(node)
                waiting.append(node)
    return found
