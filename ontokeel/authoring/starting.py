"""An OWL file to start from."""

from pathlib import Path
from urllib.parse import quote

from pyoxigraph import Literal

from kg.errors import OntokeelError
from kg.saving import write_new
from ontokeel.inputs import Paths, listed


def new_ontology(out: str | Path, from_corpus: Paths = ()) -> None:
    """Write Turtle: the seven steps with an example for each, or a term for each label of a corpus.

    It replaces no file.
    """
    out = Path(out)
    if out.suffix.lower() not in (".ttl", ".owl"):
        raise OntokeelError(f"{out}: the ontology is written as Turtle. End its name in .ttl.")
    files = listed(from_corpus)
    write_new(out, _from_corpus(files, out.stem) if files else _by_the_steps(out.stem))


def _by_the_steps(name: str) -> str:
    starter = Path(__file__).with_name("starter.ttl").read_text(encoding="utf-8")
    return starter.replace("{name}", quote(name, safe="")).replace("{title}", str(Literal(name)))


def _from_corpus(files: list[Path], name: str) -> str:
    from extractors.corpus import read_labelled
    from extractors.corpus_ontology import ontology_from_corpus

    texts = [text for file in files for text in read_labelled(file, None)]
    if not any(text.entities for text in texts):
        raise OntokeelError(f"{files[0]}: no entity is labelled, so it gives no class.")
    return ontology_from_corpus(texts, name)
