"""Finding one's way in a graph: search, neighbours and the overview."""
