"""Converting labelled text from one form to another."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from extractors.formats import Loss, Losses, form_named, form_of, read_records, written
from extractors.formats.label_studio import labelling_config
from extractors.formats.records import entities_of, relations_of
from extractors.labelled import parse_labelled
from kg.errors import OntokeelError
from kg.ontology import bundled_domains
from kg.saving import replacing
from kg.schema import Schema

_CONFIG = "label-studio-config"
_OWL_ENDINGS = (".ttl", ".owl", ".rdf", ".xml", ".nt", ".n3", ".jsonld", ".owx", ".ofn", ".omn")


@dataclass(frozen=True)
class Conversion:
    """What was read, and what of it was not kept. A config counts classes and relations."""

    path: Path
    source_form: str
    form: str
    texts: int
    entities: int
    relations: int
    losses: tuple[Loss, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "path": str(self.path),
            "from": self.source_form,
            "to": self.form,
            "texts": self.texts,
            "entities": self.entities,
            "relations": self.relations,
            "losses": [asdict(loss) for loss in self.losses],
        }


def convert(
    source: str | Path,
    out: str | Path,
    to: str,
    *,
    source_form: str | None = None,
    domain: str | Path | None = None,
    levels: int | None = None,
) -> Conversion:
    """Write labelled text in another form, checking its labels against `domain` if one is given.

    For `label-studio-config`, the source may itself be the domain.
    """
    source, out, to = Path(source), Path(out), form_named(to, _CONFIG)
    if out.exists() and source.exists() and out.samefile(source):
        raise OntokeelError(f"{out}: the output would replace the input. Choose another name.")
    if to == _CONFIG:
        is_domain = str(source) in bundled_domains() or source.suffix.lower() in _OWL_ENDINGS
        return _configure(Schema.load(domain if domain and not is_domain else str(source)), out)
    source_form, losses = form_named(source_form or form_of(source)), Losses()
    records = read_records(source, source_form, losses, levels=levels)
    if domain:
        schema = Schema.load(domain)
        for place, record in records:
            parse_labelled(record, schema, place)
    _save(written(records, to, losses), out)
    entities, relations = (
        sum(len(of(record)) for _, record in records) for of in (entities_of, relations_of)
    )
    return Conversion(out, source_form, to, len(records), entities, relations, tuple(losses))


def _configure(schema: Schema, out: Path) -> Conversion:
    _save(labelling_config(schema), out)
    return Conversion(out, "ontology", _CONFIG, 0, len(schema.classes), len(schema.relations))


def _save(content: str | dict[str, str], out: Path) -> None:
    with replacing(out) as draft:
        if isinstance(content, dict) and out.is_dir() and any(out.iterdir()):
            # People label in these folders, so their files are not ours to replace.
            raise OntokeelError(f"{out}: the folder is not empty. Name a new one.")
        _write(content, draft)


def _write(content: str | dict[str, str], path: Path) -> None:
    if isinstance(content, str):
        path.write_bytes(content.encode())
        return
    path.mkdir()
    for name, text in content.items():
        _write(text, path / name)
