"""Starting the workbench for a benchmark."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from running import ONTOKEEL


@contextmanager
def serving(store: Path, *options: str) -> Iterator[int]:
    command = [*ONTOKEEL, "serve", "--store", str(store), "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield int(server.stdout.readline().split(":")[2].split()[0])
        finally:
            server.terminate()


class Client:
    def __init__(self, port: int) -> None:
        self._connection = HTTPConnection("127.0.0.1", port)

    def get(self, path: str, **query: object) -> tuple[int, bytes]:
        self._connection.request("GET", f"{path}?{urlencode(query)}")
        response = self._connection.getresponse()
        return response.status, response.read()

    def json(self, path: str, **query: object) -> Any:
        return json.loads(self.get(path, **query)[1])
