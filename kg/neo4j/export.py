"""Exporting a store to one of the three targets."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

from kg.domains import prefixes_of, stored_domains
from kg.draft import Draft, Snapshot
from kg.neo4j import bolt
from kg.neo4j.csv_files import write_csv
from kg.neo4j.cypher import write_script
from kg.neo4j.entities import entities_of
from kg.neo4j.graph import PropertyGraph
from kg.neo4j.naming import Vocabulary, read_mapping
from kg.rulebook import rulebook_of


@dataclass(frozen=True)
class Neo4jOptions:
    name: str
    """An export drops only what an earlier one of the same name has left."""
    vocabulary: str | None = None
    mapping: str | Path | None = None
    database: str | None = None


def export_neo4j(store: Snapshot, form: str, target: str, options: Neo4jOptions) -> dict[str, int]:
    """Gives the counts of nodes and relationships."""
    draft = Draft(store)
    rulebook, prefixes, mapping = rulebook_of(stored_domains(draft)), prefixes_of(draft), None
    if options.mapping is not None:
        mapping = read_mapping(Path(options.mapping), prefixes, rulebook.terms)
    mode = options.vocabulary or ("shorten" if mapping is None else "map")
    vocabulary = Vocabulary(mode, prefixes, mapping)
    with ExitStack() as stack:
        driver = stack.enter_context(bolt.connected(target)) if form == "neo4j" else None
        spool = stack.enter_context(TemporaryFile())
        graph = PropertyGraph(entities_of(draft, rulebook), vocabulary, spool)
        if driver:
            bolt.send(graph, options.name, driver, options.database)
        else:
            (write_script if form == "cypher" else write_csv)(graph, options.name, Path(target))
    return {"nodes": graph.nodes_count, "relationships": graph.relationships_count}
