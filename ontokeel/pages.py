"""HTML pages that stand alone. Whatever goes into them stays text."""

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined


def render_page(package: str, template: str, **content: object) -> str:
    templates = Environment(
        loader=ChoiceLoader([PackageLoader(each, ".") for each in (package, "ontokeel")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template(template).render(content)
