"""Writing output so that what was there stays until the new is whole."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from kg.errors import OntokeelError

_STDOUT = Path("/dev/stdout")
"""Even where it leads to a file, that may be a log to add to."""


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives the place at which to make a file or a folder, which then takes the path's place."""
    try:
        # A device or a pipe, such as /dev/stdout, cannot be replaced.
        if path.is_char_device() or path.is_fifo():
            yield path
            return
        target = path.resolve()
        with TemporaryDirectory(dir=target.parent, prefix=".partial-") as scratch:
            draft = Path(scratch, target.name)
            yield draft
            if path == _STDOUT:
                with draft.open("rb") as file:
                    shutil.copyfileobj(file, sys.stdout.buffer)
                return
            if target.exists():
                shutil.copymode(target, draft)
            if draft.is_dir() and target.is_dir():
                target.rmdir()
            draft.replace(target)
    except OSError as error:
        raise OntokeelError(f"{path}: it cannot be written: {error.strerror or error}.") from error


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_bytes(text.encode())


def write_new(path: Path, text: str) -> None:
    """For a file that people go on to edit, which is never ours to replace."""
    try:
        with path.open("xb") as file:
            file.write(text.encode())
    except OSError as error:
        raise OntokeelError(f"{path}: {error.strerror}. Choose another name.") from error
