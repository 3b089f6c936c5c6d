"""Settings for a process that is ours alone. A program that uses the API keeps its own."""

import atexit
import gc


def collect_seldom() -> None:
    """A run makes millions of objects that last, and the collector would go through them often."""
    gc.set_threshold(200_000, 30, 30)
    atexit.register(gc.freeze)
