"""Training corpora: however they are aligned on disk, documents that belong together get the same id."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from clir_topics.errors import InputError
from clir_topics.formats.bitext import Bitext
from clir_topics.formats.datasets import find_dataset
from clir_topics.formats.document_files import ONE_FILE, document_format
from clir_topics.formats.documents import read_records
from clir_topics.formats.folders import members
from clir_topics.formats.links import Page, PageNames, link_groups, read_links, resolve_links
from clir_topics.formats.records import Document, DocumentRecord
from clir_topics.formats.text import TextFile
from clir_topics.formats.wikipedia import STUB_BYTES
from clir_topics.storage.atomic import as_list
from clir_topics.storage.guard import StrPath

log = logging.getLogger(__name__)


@dataclass
class _Collections:
    """A collection for each language, aligned by id or by `links`."""

    paths: dict[str, StrPath]
    encoding: str | None
    links: list[list[Page]] = field(default_factory=list)

    def records(self, language: str) -> Iterator[DocumentRecord]:
        return read_records(self.paths[language], language, self.encoding)

    def documents(self, language: str) -> Iterator[Document]:
        first_of = link_groups(self.links)
        for record in self.records(language):
            if self.links:
                if (page := (language, record.id)) in first_of or not record.is_wikipedia:
                    yield Document(":".join(first_of.get(page, page)), record.text, record.label)
            elif record.is_wikipedia and len(self.paths) > 1:
                remedy = "pass --links to give their alignment"
                raise InputError(f"Wikipedia's page ids differ between languages; {remedy}", self.paths[language])
            else:
                yield Document(record.id, record.text, record.label)


def read_training(
    sources: Sequence[tuple[str, StrPath]],
    *,
    line_parallel: bool = False,
    links: StrPath | Sequence[StrPath] | None = None,
    encoding: str | None = None,
) -> dict[str, Iterator[Document]]:
    """Each language's documents, from (language, path) pairs. Repeating a language starts another corpus.

    A language such as "en,nl" names a file of sentence pairs. `line_parallel` aligns the corpora of plain text
    by line, and `links` align those of Wikipedia's pages. All others are aligned by id. With several corpora,
    ids start with the corpus's number.
    """
    for languages, path in sources:
        if Path(path).is_fifo() and (line_parallel or links or "," in languages):
            raise InputError("aligning reads this twice, which a pipe does not allow; give a file", path)
    corpora = [_corpus(paths, line_parallel, encoding) for paths in _group(sources)]
    if line_parallel and not any(isinstance(corpus, Bitext) for corpus in corpora):
        raise InputError("--line-parallel is for plain text files, and these corpora have ids; leave it out")
    if links:
        _align_links([corpus for corpus in corpora if isinstance(corpus, _Collections)], as_list(links), encoding)
    codes = dict.fromkeys(code for languages, _ in sources for code in languages.split(","))
    return {code: _documents(corpora, code) for code in codes}


def _group(sources: Sequence[tuple[str, StrPath]]) -> list[dict[str, StrPath]]:
    """`en nl en de` is two corpora, as written. In `en en nl nl`, the n-th path of each language is one."""
    as_written: list[dict[str, StrPath]] = []
    by_rank: dict[object, dict[str, StrPath]] = {}
    ranks: Counter[str] = Counter()
    for language, path in sources:
        if not as_written or language in as_written[-1] or "," in "".join([language, *as_written[-1]]):
            as_written.append({})
        as_written[-1][language] = path
        ranks[language] += 1
        by_rank.setdefault((ranks[language], "," in language and language), {})[language] = path
    return as_written if all("," in ",".join(paths) for paths in as_written) else list(by_rank.values())


def _corpus(paths: dict[str, StrPath], line_parallel: bool, encoding: str | None) -> Bitext | _Collections:
    (languages, path), *others = paths.items()
    if "," in languages:
        if len(set(languages.split(",")) - {""}) <= languages.count(","):
            raise InputError(f"'{languages}' must name each of the file's languages once, as in en,nl", path)
        return Bitext(dict.fromkeys(languages.split(","), path), encoding, share_file=True)
    if len({Path(each).resolve() for each in paths.values()}) <= len(others):
        raise InputError(f"{' and '.join(paths)} name the same file; give each its own or, {ONE_FILE}", path)
    plain = [each for each in paths.values() if line_parallel and _is_plain_file(each, encoding)]
    if 0 < len(plain) < len(paths):
        raise InputError("this is plain text, but its counterpart is not; list corpora one by one", plain[0])
    return Bitext(paths, encoding) if plain else _Collections(paths, encoding)


def _documents(corpora: list[Bitext | _Collections], language: str) -> Iterator[Document]:
    for number, corpus in enumerate(corpora, 1):
        if language in corpus.paths:
            documents = corpus.documents(language)
            scoped = (Document(f"{number}:{docid}", text, label) for docid, text, label in documents)
            yield from scoped if len(corpora) > 1 else documents


def _is_plain_file(path: StrPath, encoding: str | None) -> bool:
    if Path(path).is_dir() or find_dataset(path, "docs"):
        return False
    with closing(members(path)) as files:
        for name, relative_path, stream in files:
            file = TextFile(stream, name, (), encoding, is_bulk=True)
            return relative_path is None and document_format(file, None) == "text"
    return False


def _align_links(corpora: list[_Collections], link_files: Sequence[StrPath], encoding: str | None) -> None:
    """Links align every corpus of Wikipedia's pages or, if there is none, the corpus that they fit best."""
    wikipedias = [c for c in corpora if any(next(c.records(code)).is_wikipedia for code in c.paths)]
    candidates = wikipedias or corpora
    names = [{language: PageNames(corpus.records(language)) for language in corpus.paths} for corpus in candidates]
    languages = list(dict.fromkeys(language for corpus in candidates for language in corpus.paths))
    for path in link_files:
        table = read_links(path, languages, encoding) if candidates else None
        found = [resolve_links(table, pages) for pages in names if table]
        most = max(map(len, found), default=0)
        if not most:
            raise InputError("no link joins two documents of a corpus; give their ids or titles", path)
        if not wikipedias and sum(len(links) == most for links in found) > 1:
            raise InputError("these links fit several corpora equally well; give those different ids", path)
        for corpus, links in zip(candidates, found, strict=True):
            if wikipedias or len(links) == most:
                corpus.links += links
    for corpus, pages in zip(wikipedias, names, strict=False):
        corpus.links = corpus.links and _between_articles(corpus.links, pages, link_files[0])


def _between_articles(links: list[list[Page]], names: Mapping[str, PageNames], path: StrPath) -> list[list[Page]]:
    """The links without stubs, unless all pages are short, and without what is no article."""
    for least in (STUB_BYTES, 1):
        rows = ([(code, page) for code, page in row if names[code].sizes[page] >= least] for row in links)
        if kept := [row for row in rows if len(row) > 1]:
            note = "Wikipedia: kept %s of %s links. Left out: redirects, lists, stubs, disambiguation, unlinked pages."
            log.info(note, f"{len(kept):,}", f"{len(links):,}")
            return kept
    raise InputError("these links join only redirects, lists and disambiguation pages; extract the articles", path)
