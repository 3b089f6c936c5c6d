"""The knowledge graph: schema, facts, identity, the SHACL gate and the store."""
