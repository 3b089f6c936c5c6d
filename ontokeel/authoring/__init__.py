"""The ontologist's tools: start, check, compare, grow and document an OWL file."""
