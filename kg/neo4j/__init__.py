"""The accepted graph for Neo4j, by the mapping of neosemantics."""
