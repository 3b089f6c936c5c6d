"""The report of a run, and its five forms."""
