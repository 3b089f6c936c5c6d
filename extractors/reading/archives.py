"""The limit on what an Office file may unpack to."""

from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from kg.errors import OntokeelError

_LARGEST_UNPACKED = 1 << 30


def check_unpacked_size(path: Path) -> None:
    """What is no archive is left for its own reader to judge."""
    with suppress(BadZipFile), ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > _LARGEST_UNPACKED:
            raise OntokeelError(f"{path}: it unpacks to more than 1 GiB. Split it.")
