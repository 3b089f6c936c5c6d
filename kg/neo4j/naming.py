"""The names that classes and properties get in Neo4j."""

import json
import re
import tomllib
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from kg.errors import OntokeelError, did_you_mean
from kg.spelling import short
from kg.text_files import read_text
from kg.vocabulary import derived, local_name, namespace

MODES = ("shorten", "ignore", "keep", "map")


class Vocabulary:
    def __init__(
        self, mode: str, prefixes: Mapping[str, str], mapping: Mapping[str, str] | None = None
    ) -> None:
        """`mapping` gives names by IRI. What it leaves out gets its local name."""
        self._mode, self._mapping = mode.lower(), mapping or {}
        if self._mode not in MODES:
            raise OntokeelError(f"{mode}: there is no such vocabulary. Choose {', '.join(MODES)}.")
        if (self._mode == "map") != (mapping is not None):
            raise OntokeelError("--vocabulary map and --mapping FILE go together.")
        self._prefixes = {
            iri: name
            for name, iri in sorted(prefixes.items(), reverse=True)
            if name and "__" not in name
        }
        self.used_prefixes: dict[str, str] = {}

    def names(self, iris: Iterable[str], taken: Collection[str] = ()) -> dict[str, str]:
        """For terms of one kind, among which no two may share a name."""
        owners: dict[str, str] = {}
        for iri in sorted(iris):
            name = self._name(iri)
            if name in owners or name in taken:
                other = f"<{owners[name]}>" if name in owners else "one of the export's own"
                raise OntokeelError(
                    f"<{iri}> and {other} would both be named {name} in Neo4j. "
                    "Use --vocabulary shorten, or give one another name with --mapping."
                )
            owners[name] = iri
        return {iri: name for name, iri in owners.items()}

    def _name(self, iri: str) -> str:
        if self._mode == "keep":
            return iri
        if self._mode != "shorten":
            return self._mapping.get(iri) or local_name(iri)
        space = namespace(iri)
        # Not counted, as neosemantics has it, for a prefix must outlast other namespaces.
        prefix = self._prefixes.get(space) or f"ns{local_name(derived('', space).value)[1:7]}"
        self.used_prefixes[prefix] = space
        return f"{prefix}__{iri.removeprefix(space)}"


def read_mapping(path: Path, prefixes: Mapping[str, str], known: Collection[str]) -> dict[str, str]:
    """A TOML or JSON file of names, by IRI or by prefixed name."""
    try:
        text = read_text(path)
        content = json.loads(text) if text.lstrip().startswith("{") else tomllib.loads(text)
    except ValueError as error:
        raise OntokeelError(
            f'{path}: {error}. A mapping has lines such as "fc:control" = "CONTROLS".'
        ) from error
    by_name = {short(iri, prefixes): iri for iri in known} | {iri: iri for iri in known}
    mapping = {}
    for term, name in content.items():
        if term.strip("<>") not in by_name:
            raise OntokeelError(
                f"{path}: the store has no term {term}.{did_you_mean(term, by_name)}"
            )
        if not isinstance(name, str) or not name.strip() or re.search(r"[\\\x00-\x1f]", name):
            raise OntokeelError(f"{path}: {term} needs a name in quotes, without a backslash.")
        mapping[by_name[term.strip("<>")]] = name
    return mapping
