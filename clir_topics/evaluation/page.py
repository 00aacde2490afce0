"""Offline HTML pages: one file each, with the style, the scripts and the figures inside."""

import base64
import gzip
from pathlib import Path
from typing import Any

import jinja2
import orjson

from clir_topics.storage.atomic import atomic_file
from clir_topics.storage.guard import StrPath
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
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.filters |= {"packed": _packed, "data_address": _data_address}
    page = environment.get_template(template.name).render(version=__version__, **values)
    with atomic_file(path) as stream:
        stream.write(page)


def _packed(data: Any) -> str:
    """Bulky data, for `unpack` in page.js."""
    return base64.b64encode(gzip.compress(orjson.dumps(data), 6, mtime=0)).decode()


def _data_address(content: str | bytes) -> str:
    """A link's target that holds the file itself."""
    encoded = base64.b64encode(content.encode() if isinstance(content, str) else content)
    return f"data:application/octet-stream;base64,{encoded.decode()}"
