"""Cross-language links, which say what pages of different Wikipedias are about the same thing."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest

from clir_topics.formats.languages import language_code
from clir_topics.formats.records import DocumentRecord
from clir_topics.formats.tables import column_name, read_table
from clir_topics.formats.text import TextFile, open_text
from clir_topics.formats.wikipedia import article_bytes
from clir_topics.normalization import normalize
from clir_topics.storage.guard import StrPath

Page = tuple[str, str]  # a language and an id
# Columns of ids or titles, by language if the file says. A row names the pages of one subject.
LinkTable = dict[str, Sequence[str]] | list[Sequence[str]]


class PageNames:
    """The ids and titles of one language's pages, and the `sizes` of their articles."""

    def __init__(self, records: Iterable[DocumentRecord]) -> None:
        self.sizes: dict[str, int] = {}
        self._titles: dict[str, str] = {}
        for record in records:
            self.sizes[record.id] = article_bytes(record) if record.is_wikipedia else 0
            self._titles.setdefault(_title_key(record.title or record.id), record.id)

    def find(self, column: Sequence[str]) -> list[str | None]:
        """The id of each cell's page. A column is all ids or all titles, since "1994" could be either."""
        by_id = [cell if cell in self.sizes else None for cell in column]
        by_title = [self._titles.get(_title_key(cell)) for cell in column]
        return min(by_id, by_title, key=lambda found: found.count(None))


def read_links(path: StrPath, languages: Sequence[str], encoding: str | None) -> LinkTable:
    with open_text(path, languages, encoding, is_bulk=True) as file:
        codes = {language_code(language): language for language in languages}
        if "`langlinks`" in file.head:
            return _langlinks(file, codes)
        header, table = read_table(file, lambda names: len(codes.keys() & set(map(_language_of, names))) > 1)
        rows = [cells if len(cells) > 1 else cells[0].split() for _, cells in table]
    if not 2 <= max(map(len, rows), default=0) <= 1000:
        raise file.error("expected a column of page ids or titles for each language, parted by tabs")
    columns: list[Sequence[str]] = list(zip_longest(*rows, fillvalue=""))
    named = zip(header or (), columns, strict=False)
    return {codes.get(_language_of(column_name(cell)), ""): column for cell, column in named} or columns


def _language_of(name: str) -> str:
    """`en` for `enwiki`, `entitle` and `english`."""
    return language_code(re.sub("(?<=..)(wiki|title|id)$", "", name))


def _langlinks(file: TextFile, codes: Mapping[str, str]) -> LinkTable:
    """MediaWiki's dump, whose rows are (page id, other language, title there)."""
    row = re.compile(rf"\((\d++),'({'|'.join(map(re.escape, codes))})','((?:[^'\\]++|\\.)*+)'\)")
    titles: dict[str, dict[str, str]] = {language: {} for language in codes.values()}
    for _, block in file.blocks():
        for page, code, title in row.findall(block):
            titles[codes[code]][page] = re.sub(r"\\(.)", r"\1", title)
    database = re.search(r"Database: (\w{2,20})wiki\b", file.head)
    if database and database[1] not in codes:
        raise file.error(f"these are the links of {database[1]}wiki; give those of a corpus's language")
    own = codes[database[1]] if database else min(titles, key=lambda language: len(titles[language]))
    del titles[own]
    pages = list(dict.fromkeys(page for column in titles.values() for page in column))
    return {own: pages, **{code: [column.get(page, "") for page in pages] for code, column in titles.items()}}


def resolve_links(table: LinkTable, names: Mapping[str, PageNames]) -> list[list[Page]]:
    """The pages of each row that finds at least two."""
    if isinstance(table, list):
        columns = _match_columns(table, names)
    else:
        columns = {language: names[language].find(column) for language, column in table.items() if language in names}
    rows = (zip(columns, row, strict=True) for row in zip(*columns.values(), strict=True))
    found = ([(language, docid) for language, docid in row if docid] for row in rows)
    return [pages for pages in found if len(pages) > 1]


def _match_columns(columns: list[Sequence[str]], names: Mapping[str, PageNames]) -> dict[str, list[str | None]]:
    """Give each language the column that finds most of its pages. A tie keeps the languages' order."""
    from scipy.optimize import linear_sum_assignment

    languages = list(names)
    found = [[names[language].find(column) for column in columns] for language in languages]
    misses = [[ids.count(None) + (i - j) ** 2 * 1e-9 for j, ids in enumerate(row)] for i, row in enumerate(found)]
    return {languages[i]: found[i][j] for i, j in zip(*linear_sum_assignment(misses), strict=True)}


def link_groups(links: Iterable[list[Page]]) -> dict[Page, Page]:
    """The first page of each linked page's group. A group takes one page a language: the first linked."""
    first_of: dict[Page, Page] = {}
    taken: set[tuple[Page, str]] = set()
    for pages in links:
        first = next((first_of[page] for page in pages if page in first_of), pages[0])
        for page in pages:
            if page not in first_of and (first, page[0]) not in taken:
                first_of[page] = first
                taken.add((first, page[0]))
    return first_of


def _title_key(title: str) -> str:
    """MediaWiki ignores the case of a title's first letter, and reads `_` as a space."""
    title = " ".join(normalize(title).replace("_", " ").split())
    return title[:1].upper() + title[1:]
