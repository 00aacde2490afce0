"""WikiExtractor's pages, and which of them are articles."""

import re

from clir_topics.formats.markup import TAG, unescape
from clir_topics.formats.records import DocumentRecord

STUB_BYTES = 300  # of UTF-8, which measure Chinese and English more alike than words or characters do

_MARKS = re.compile(r"^(?:Section|BULLET)::::-?", re.M)
_INDEX_TITLE = re.compile(
    r"(?:Lists? of|Lijst van|Liste|Lista|Elenco di|Seznam|Список|فهرست|قائمة) .*|Anexo:.*|.*(?:列表|一覧|목록)"
    r"|.*\((?:d[ei]sambigua\w*|doorverwijspagina|Begriffsklärung|homonymie|значения|消歧[义義]|曖昧さ回避|توضيح)\)"
)
# WikiExtractor drops a list's items, and leaves its introduction: "Mercury may refer to:".
_INDEX_TEXT = re.compile(r"#?\s?REDIRECT|.{0,200}[:：] *(?:\n|\Z)")


def wikipedia_page(line: int, page_id: str, title: str, text: str) -> DocumentRecord:
    """The text is escaped, with any tags of `--links` and `--html`. Only some versions start it with the title."""
    text = _MARKS.sub("", TAG.sub("", unescape(text))).strip()
    return DocumentRecord(line, page_id, f"{title}\n{_body(title, text)}".strip(), None, title, True)


def article_bytes(page: DocumentRecord) -> int:
    """The size of an article's text. It is 0 for a redirect, a list or a disambiguation page."""
    body = _body(page.title or "", page.text)
    return 0 if _INDEX_TITLE.fullmatch(page.title or "") or _INDEX_TEXT.match(body) else len(body.encode())


def _body(title: str, text: str) -> str:
    return f"{text}\n".removeprefix(f"{title}\n").strip()
