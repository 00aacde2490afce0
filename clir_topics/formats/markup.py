"""SGML as evaluation campaigns write it: no root, bare `&` and `<`, and tags that may not close.

No XML parser accepts it, and HTML parsers give BODY and TITLE a meaning, so it is scanned. The scanner
knows only HTML's entities: it opens no DTD, and what it has expanded it never expands again.
"""

import html
import re
from collections.abc import Iterable, Iterator
from html.entities import html5
from typing import NamedTuple

from clir_topics.formats.text import TextFile
from clir_topics.limits import MAX_DOCUMENT_CHARACTERS

_ATTRIBUTE = r"""\s++([\w:.-]++)\s*+=\s*+(?:"([^"<]*+)"|'([^'<]*+)'|([^\s<>]++))"""
# Asking for `name=value` keeps "if a<b and c>d" as text.
TAG = re.compile(rf"<(?P<closing>/?)(?P<name>[A-Za-z][\w:.-]*+)(?:{_ATTRIBUTE})*+\s*+/?>")
COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.S)
_ENTITY = re.compile(r"&(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{1,32});")
_NAMED_ENTITIES = html5 | {"hyph;": "-", "blank;": " ", "bar;": "|", "bra;": "[", "ket;": "]"}  # TREC's and Moses's


class Element(NamedTuple):
    line: int
    attributes: dict[str, str]
    content: str


def elements(file: TextFile, blocks: Iterable[str], name: str, next_closes: bool = False) -> Iterator[Element]:
    """Each element whose tag matches the pattern `name`, as `blocks` of the file's text go by."""
    boundary = re.compile(rf"""<(/?)(?:{name})(?:\s(?:"[^"<]*+"|[^<>])*+)?>|<!ENTITY""", re.I)
    text, line, opening = "", 1, None
    for block in blocks:
        text += block
        if opening and len(text) <= MAX_DOCUMENT_CHARACTERS and not boundary.search(block):
            continue  # or a long element would be scanned again for each of its blocks
        opening, counted = None, 0
        for tag in boundary.finditer(text):
            if tag[1] is None and opening:
                continue
            if opening and not tag[1] and not next_closes:
                raise file.error("the element that opens here never closes; add its closing tag", line)
            if opening:
                yield Element(line, attributes(opening[0]), text[opening.end() : tag.start()])
                opening = None
                if tag[1]:
                    continue
            line += text.count("\n", counted, tag.start())
            opening, counted = tag, tag.start()
            if tag[1] is None:
                raise file.error("entities that a file declares are not expanded; write them out", line)
            if tag[1]:
                raise file.error("the element that closes here never opened; add its opening tag", line)
        # Between elements, only a tag that the block's end has cut is worth keeping.
        cut_tag = text.rfind("<") if text.rfind("<") > text.rfind(">") else len(text)
        keep = opening.start() if opening else cut_tag
        line += text.count("\n", counted, keep)
        text = text[keep:]
        if len(text) > MAX_DOCUMENT_CHARACTERS:
            raise file.error(
                f"this element passes the limit of {MAX_DOCUMENT_CHARACTERS:,} characters; close or split it", line
            )
    if text:
        raise file.error("the element that opens here never closes; is the file cut short?", line)


def attributes(tag: str) -> dict[str, str]:
    pairs = re.findall(rf"(?<!\s){_ATTRIBUTE}", tag)
    return {name.lower().removeprefix("xml:"): unescape("".join(value)) for name, *value in pairs}


def without_sections(markup: str) -> str:
    """`markup` with no comments, and with its CDATA sections escaped like any other text."""
    return COMMENT.sub(" ", _CDATA.sub(lambda section: html.escape(section[1], quote=False), markup))


def plain_text(markup: str) -> str:
    return unescape(TAG.sub(" ", markup)).strip()


def unescape(text: str) -> str:
    """Expand entities. Unlike a browser, ask for the semicolon, so that `cut&copy` stays."""
    return _ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    if entity[1].startswith("#"):
        return html.unescape(entity[0])
    return _NAMED_ENTITIES.get(f"{entity[1]};", entity[0])
