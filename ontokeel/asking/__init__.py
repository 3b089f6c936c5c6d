"""Answering questions in words from the graph, and looking up scenarios and past cases."""
