"""Where a store is: a folder, or a SPARQL 1.1 server."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kg.store import Store


@dataclass(frozen=True)
class Server:
    """A SPARQL 1.1 server. Its login is in the URL or in the environment.

    There, `ONTOKEEL_STORE_USER` and `ONTOKEEL_STORE_PASSWORD` give a basic login, and
    `ONTOKEEL_STORE_TOKEN` a bearer token.
    """

    url: str = field(repr=False)
    query_path: str = "query"
    update_path: str = "update"
    timeout: float = 60
    """Seconds to wait for an answer. A large change is given longer."""


Place = str | Path | Server


def is_url(place: str) -> bool:
    """Also a mistyped one, which must not become a folder that is named after its password."""
    return bool(re.search(r"://|^https?:|^[^/\\:]{2,}:[^/\\]*@", place))


def open_store(place: Place) -> "Store":
    if isinstance(place, Server) or is_url(str(place)):
        from kg.server_store import ServerStore

        return ServerStore(place if isinstance(place, Server) else Server(str(place)))

    from kg.folder_store import FolderStore

    return FolderStore(Path(place))
