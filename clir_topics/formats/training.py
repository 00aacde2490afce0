"""Training corpora: however they are aligned on disk, documents that belong together get the same id."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from clir_topics.errors import InputError
from clir_topics.formats.datasets import find_dataset
from clir_topics.formats.document_files import document_format
from clir_topics.formats.documents import document_text, read_records
from clir_topics.formats.folders import members
from clir_topics.formats.links import Page, PageNames, link_groups, read_links, resolve_links
from clir_topics.formats.records import Document, DocumentRecord
from clir_topics.formats.text import TextFile, open_text
from clir_topics.storage.atomic import StrPath, as_list


@dataclass
class _Corpus:
    paths: dict[str, StrPath]
    encoding: str | None
    by_line: bool = False
    links: list[list[Page]] = field(default_factory=list)

    def records(self, language: str) -> Iterator[DocumentRecord]:
        return read_records(self.paths[language], language, self.encoding)

    def documents(self, language: str) -> Iterator[Document]:
        if self.by_line:
            with open_text(self.paths[language], [language], self.encoding) as file:
                for number, line in file.lines():
                    yield Document(str(number), document_text(line.strip(), file.name, number))
            return
        first_of = link_groups(self.links)
        for record in self.records(language):
            if not self.links and len(self.paths) > 1 and _is_wikipedia_page(record):
                raise InputError(
                    "Wikipedia's page ids differ between languages; pass --links to give their alignment",
                    self.paths[language],
                )
            page = (language, record.id)
            yield Document(":".join(first_of.get(page, page)) if self.links else record.id, record.text, record.label)


def read_training(
    sources: Sequence[tuple[str, StrPath]],
    *,
    line_parallel: bool = False,
    links: StrPath | Sequence[StrPath] | None = None,
    encoding: str | None = None,
) -> dict[str, Iterator[Document]]:
    """Each language's documents, from (language, path) pairs. Repeating a language starts another corpus.

    `line_parallel` aligns the corpora of plain text by line, and `links` align those of Wikipedia's
    pages. All others are aligned by id. With several corpora, ids start with the corpus's number.
    """
    corpora = [_Corpus(paths, encoding) for paths in _group(sources)]
    link_files = as_list(links)
    for _, path in sources if line_parallel or link_files else ():
        if Path(path).is_fifo():
            raise InputError("aligning reads this twice, which a pipe does not allow; give a file", path)
    if line_parallel:
        _align_lines(corpora)
    if link_files:
        _align_links([corpus for corpus in corpora if not corpus.by_line], link_files, encoding)
    return {language: _documents(corpora, language) for language in dict(sources)}


def _group(sources: Sequence[tuple[str, StrPath]]) -> list[dict[str, StrPath]]:
    """`en nl en de` is two corpora, as written. In `en en nl nl`, the n-th path of each language is one."""
    as_written: list[dict[str, StrPath]] = []
    by_rank: dict[int, dict[str, StrPath]] = {}
    ranks: Counter[str] = Counter()
    for language, path in sources:
        if not as_written or language in as_written[-1]:
            as_written.append({})
        as_written[-1][language] = path
        ranks[language] += 1
        by_rank.setdefault(ranks[language], {})[language] = path
    return as_written if all(len(paths) > 1 for paths in as_written) else list(by_rank.values())


def _documents(corpora: list[_Corpus], language: str) -> Iterator[Document]:
    for number, corpus in enumerate(corpora, 1):
        scope = f"{number}:" if len(corpora) > 1 else ""
        if language in corpus.paths:
            for docid, text, label in corpus.documents(language):
                yield Document(scope + docid, text, label)


def _align_lines(corpora: list[_Corpus]) -> None:
    for corpus in corpora:
        plain = [path for path in corpus.paths.values() if _is_plain_file(path, corpus.encoding)]
        if 0 < len(plain) < len(corpus.paths):
            raise InputError("this is plain text, but its counterpart is not; list corpora one by one", plain[0])
        corpus.by_line = bool(plain)
        lengths = [_line_counts(path, corpus.encoding) for path in plain]
        for path, (_, filled) in zip(plain, lengths, strict=True):
            if not filled:
                raise InputError("this holds no text; check the path", path)
        if plain and all(len(set(counts)) > 1 for counts in zip(*lengths, strict=True)):
            found = ", ".join(f"{path} has {lines:,}" for path, (lines, _) in zip(plain, lengths, strict=True))
            raise InputError(f"line-parallel files need equally many lines, but {found}; mend their alignment")
    if not any(corpus.by_line for corpus in corpora):
        raise InputError("--line-parallel is for plain text files, and these corpora have ids; leave it out")


def _is_plain_file(path: StrPath, encoding: str | None) -> bool:
    if Path(path).is_dir() or find_dataset(path, "docs"):
        return False
    with closing(members(path)) as files:
        for name, relative_path, stream in files:
            return relative_path is None and document_format(TextFile(stream, name, (), encoding), None) == "text"
    return False


def _line_counts(path: StrPath, encoding: str | None) -> tuple[int, int]:
    """The number of lines, with and without blank ones at the end."""
    total = filled = 0
    with open_text(path, (), encoding) as file:
        for block in file.byte_blocks():
            if text := block.rstrip():
                filled = total + text.count(b"\n") + 1
            total += block.count(b"\n") + (not block.endswith(b"\n"))
    return total, filled


def _align_links(corpora: list[_Corpus], link_files: Sequence[StrPath], encoding: str | None) -> None:
    """Links align every corpus of Wikipedia's pages or, if there is none, the corpus that they fit best."""
    wikipedias = [c for c in corpora if any(_is_wikipedia_page(next(c.records(code))) for code in c.paths)]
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


def _is_wikipedia_page(record: DocumentRecord) -> bool:
    """WikiExtractor's URLs end in the page's id."""
    return record.url is not None and record.url.endswith(f"curid={record.id}")
