"""Offline HTML pages: one file each, with the style, the scripts and the figures inside."""

from pathlib import Path
from typing import Any

import jinja2

from clir_topics.storage.atomic import StrPath, atomic_file
from clir_topics.version import __version__

TEMPLATES = Path(__file__).with_name("templates")


def write_page(path: StrPath, template: Path, **values: Any) -> None:
    """Fill in `template`, which extends `base.html` and may include its neighbours. Values are escaped."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([template.parent, TEMPLATES]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template(template.name).render(version=__version__, **values)
    with atomic_file(path) as stream:
        stream.write(page)
