"""Finding the files of a run, and the names by which the store knows them."""

import os
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from kg.errors import OntokeelError, did_you_mean
from kg.folder_store import is_store

Paths = str | Path | Iterable[str | Path]
Documents = Paths | Mapping[str, str | Path]
"""Files and folders, or files by the names that they shall have in the store."""

_COMPANIONS = frozenset(
    ".bak .bmp .css .db .gif .ico .ini .jpeg .jpg .js .jsonld .lock .log .nq .nt .ofn .omn "
    ".owl .owx .png .py "
    ".rdf .rq .svg .tmp .toml .ttf .ttl .webp .woff .woff2 .yaml .yml".split()
)
_NAMED_COMPANIONS = frozenset({"catalog-v001.xml", "licence", "license", "makefile"})
_REPORT = frozenset({"junit.xml", "report.html", "report.json", "report.sarif"})


def listed(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | Path) else [Path(path) for path in paths]


def may_be_document(path: Path) -> bool:
    """False for what merely lies beside documents. Any other file is read, or reported."""
    return path.suffix.lower() not in _COMPANIONS and path.name.lower() not in _NAMED_COMPANIONS


def find_files(
    paths: Iterable[Path], root: Path, wanted: Callable[[Path], bool]
) -> dict[str, Path]:
    """By document name, the files that are named and the wanted ones in the folders named."""
    files: dict[str, Path] = {}
    for path in paths:
        if not path.exists():
            neighbours = (str(neighbour) for neighbour in path.parent.glob("*"))
            raise OntokeelError(
                f"{path}: no such file or folder.{did_you_mean(str(path), neighbours)}"
            )
        for file in filter(wanted, _within(path)) if path.is_dir() else [path]:
            files[document_name(file, root)] = file
    return dict(sorted(files.items()))


def document_name(path: Path, root: Path) -> str:
    # The root and the file may have been reached through different links to one folder.
    ways = [(path, root), (path.parent.resolve() / path.name, root.resolve())]
    names = (Path(os.path.relpath(*way)).as_posix() for way in ways)
    relative = min(names, key=lambda name: name.startswith(".."))
    # macOS decomposes accents in file names, and Linux allows names that are not UTF-8.
    return unicodedata.normalize("NFC", os.fsencode(relative).decode(errors="backslashreplace"))


def location_of(domain: str | Path, root: Path) -> str:
    """How a store remembers where an ontology is."""
    from kg.ontology import bundled_domains

    return str(domain) if str(domain) in bundled_domains() else document_name(Path(domain), root)


def is_under(name: str, folder: str) -> bool:
    """Whether a document lies in a folder, both given as document names."""
    if folder == ".":
        return not name.startswith("../")
    return name.startswith(f"{folder}/") and not name.startswith(f"{folder}/../")


def _within(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    if folder.resolve() in above or is_store(folder):
        return
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise OntokeelError(f"{folder}: {error.strerror}.") from error
    if _REPORT.issubset(entry.name for entry in entries):
        entries = [entry for entry in entries if entry.name not in _REPORT]
    for entry in entries:
        # Word keeps a lock file, ~$name.docx, beside each open document.
        if not entry.name.startswith((".", "~$", "__MACOSX")):
            yield from _within(entry, above | {folder.resolve()}) if entry.is_dir() else [entry]
