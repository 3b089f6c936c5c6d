"""Extraction by the terms, head words and cue words that an ontology declares."""
