"""Sending a property graph to a running Neo4j."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from kg.errors import OntokeelError, needs_extra
from kg.neo4j.cypher import statements
from kg.neo4j.graph import PropertyGraph

_LOGIN = "Set NEO4J_USERNAME and NEO4J_PASSWORD."


@contextmanager
def connected(url: str) -> Iterator[Any]:
    if "@" in url or "password" in url.lower():
        raise OntokeelError(f"Neo4j's URL takes no login. {_LOGIN}")
    try:
        import neo4j
        from neo4j.exceptions import AuthError, DriverError, Neo4jError
    except ImportError as error:
        raise OntokeelError(f"--to neo4j {needs_extra('neo4j')}") from error

    user = os.environ.get("NEO4J_USERNAME") or os.environ.get("NEO4J_USER") or "neo4j"
    login = (user, password) if (password := os.environ.get("NEO4J_PASSWORD")) else None
    try:
        with neo4j.GraphDatabase.driver(
            url,
            auth=login,
            connection_timeout=10,
            max_transaction_retry_time=10,
            telemetry_disabled=True,
        ) as driver:
            driver.verify_connectivity()
            yield driver
    except AuthError as error:
        raise OntokeelError(f"{url}: Neo4j refused the login. {_LOGIN}") from error
    except Neo4jError as error:
        raise OntokeelError(
            f"{url}: Neo4j refused the export: {error.message} It takes Neo4j 5.26 or later."
        ) from error
    except (DriverError, OSError, ValueError) as error:
        raise OntokeelError(
            f"{url}: Neo4j cannot be reached: {error}. Exporting again completes what was begun."
        ) from error


def send(graph: PropertyGraph, name: str, driver: Any, database: str | None) -> None:
    for statement, parameters in statements(graph, name):
        for uri, other in driver.execute_query(statement, parameters, database_=database).records:
            raise OntokeelError(
                f"<{uri}> is in Neo4j from the export named {other}, and nothing was written. "
                f"To replace that export, give --name {other}. Else use another --database."
            )
