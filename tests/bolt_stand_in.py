"""ArcadeDB, which speaks Bolt and Cypher, in Neo4j's place: bolt_stand_in.py FOLDER PORT PORT"""

import sys
from threading import Event

import arcadedb_embedded

if __name__ == "__main__":
    folder, bolt, http = sys.argv[1:]
    config = {
        "host": "127.0.0.1",
        "http_port": int(http),
        "bolt_port": int(bolt),
        "server_plugins": "Bolt:com.arcadedb.bolt.BoltProtocolPlugin",
    }
    server = arcadedb_embedded.create_server(
        folder, root_password="stand-in-password", config=config
    )
    server.start()
    server.create_database("graph")
    print("ready", flush=True)
    Event().wait()
