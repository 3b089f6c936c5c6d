"""One person's visit to one page: their language and name, and their way to the API."""

import json
import tomllib
from collections.abc import Callable
from functools import cache, cached_property
from importlib.resources import files
from typing import ParamSpec, TypeVar
from urllib.parse import quote, unquote

from fastapi import Request
from nicegui import run, ui
from rdflib import URIRef

from kg.errors import OntokeelError
from kg.schema import PROPERTIES, Axioms
from kg.scripts import Language
from kg.vocabulary import is_core, local_name
from ontokeel.review.api import default_reviewer
from ontokeel.web.workbench import Workbench

_P = ParamSpec("_P")
_T = TypeVar("_T")


class Visit:
    def __init__(self, bench: Workbench, request: Request) -> None:
        self.bench, self.graph, self.asked = bench, bench.graph, request.query_params
        wanted = request.cookies.get("ontokeel-language") or request.headers.get("accept-language")
        self.language: Language = "zh" if (wanted or "").lower().startswith("zh") else "en"
        self.reviewer = unquote(request.cookies.get("ontokeel-reviewer", "")) or default_reviewer()

    def t(self, english: str, *values: object) -> str:
        """In the visitor's language, with `values` for its braces."""
        words = chinese().get(english, english) if self.language == "zh" else english
        return words.format(*values) if values else words

    def label(self, iri: str) -> str:
        """Of a class or a property."""
        return self.t(self._axioms.label(URIRef(iri), self.language))

    def relation_label(self, name: str) -> str:
        """Of a property that is known by its local name."""
        own = (each for each in self._axioms.named(*PROPERTIES) if local_name(each) == name)
        return self.label(min(own, key=is_core, default=name))

    @cached_property
    def _axioms(self) -> Axioms:
        return self.graph.explore.axioms()

    def domain_title(self, domain: str) -> str:
        return self.t(_DOMAINS.get(domain, domain))

    async def attempt(
        self, work: Callable[_P, _T], *args: _P.args, **kwargs: _P.kwargs
    ) -> _T | None:
        """Do work off the event loop. If it is refused, say why, and give None."""
        try:
            return await run.io_bound(work, *args, **kwargs)
        except OntokeelError as error:
            self.warn(str(error))
            return None

    def warn(self, message: str) -> None:
        close = self.t("Close")
        ui.notify(
            self.t(message), type="negative", multi_line=True, close_button=close, timeout=12000
        )

    def remember(self, name: str, value: str) -> None:
        cookie = f"ontokeel-{name}={quote(value, safe='')}; path=/; max-age=31536000; samesite=lax"
        ui.run_javascript(f"document.cookie = {json.dumps(cookie)}")


_DOMAINS = {
    "flight-control": "Flight control",
    "phm": "Aircraft faults",
    "dispatch": "Power dispatch",
    "reports": "Investigation reports",
}


@cache
def chinese() -> dict[str, str]:
    return tomllib.loads(files(__package__).joinpath("zh.toml").read_text(encoding="utf-8"))
