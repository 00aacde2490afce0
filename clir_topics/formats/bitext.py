"""Sentence pairs: a file of lines for each language, or one file for all, be it TMX, a table or Moses's archive."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from clir_topics.errors import InputError
from clir_topics.formats.document_files import is_tmx
from clir_topics.formats.documents import too_long
from clir_topics.formats.folders import members
from clir_topics.formats.languages import language_code
from clir_topics.formats.markup import elements, plain_text, unescape, without_sections
from clir_topics.formats.records import Document
from clir_topics.formats.tables import column_name, read_table
from clir_topics.formats.text import TextFile, quoted
from clir_topics.limits import MAX_DOCUMENT_CHARACTERS
from clir_topics.storage.guard import StrPath

Lines = Iterator[tuple[int, str]]

_VARIANT = re.compile(r"""<tuv\b[^<>]*?lang\s*=\s*["']([^"'<>]*+)[^<>]*+>((?:[^<]++|<(?!/?tuv\b))*+)""")
# Notes, and the codes of the original's formatting.
_NOT_TEXT = re.compile(r"<(note|prop|bpt|ept|it|ph|ut)\b[^<>]*+(?<!/)>[^<]*+</\1>")
_SCORE = re.compile(r"[-+]?[0-9]*+[.,]?[0-9]++(e[-+]?[0-9]+)?")


@dataclass
class Bitext:
    """The n-th sentence of each language has the id n. Languages that `share_file` have the same path."""

    paths: dict[str, StrPath]
    encoding: str | None
    share_file: bool = False
    _lengths: dict[str, tuple[int, int]] = field(default_factory=dict)  # with and without blank lines at the end

    def documents(self, language: str) -> Iterator[Document]:
        path, total, filled = self.paths[language], 0, 0
        for total, line in self._lines(language):
            if len(line) > MAX_DOCUMENT_CHARACTERS:
                raise too_long(str(path), total)
            if text := line.strip():
                filled = total
                yield Document(str(total), unescape(text))  # Moses's tokenizer escapes & ' " < > | [ ]
        if not filled:
            raise InputError(f"this holds no text in '{language}'; check the path and the language", path)
        self._lengths[language] = total, filled
        if all(len(set(counts)) > 1 for counts in zip(*self._lengths.values(), strict=True)):
            found = ", ".join(f"{self.paths[code]} has {own[0]:,} in {code}" for code, own in self._lengths.items())
            raise InputError(f"line-parallel files need equally many lines, but {found}; mend their alignment")

    def _lines(self, language: str) -> Lines:
        code, read = language_code(language), None
        for name, relative_path, stream in members(self.paths[language]):
            if relative_path is None:
                file = TextFile(stream, name, list(self.paths) if self.share_file else [code], self.encoding, True)
                if not self.share_file:
                    yield from file.all_lines()
                else:
                    yield from _tmx_lines(file, code) if is_tmx(file) else _column(file, code, list(self.paths))
            elif (suffix := PurePosixPath(relative_path).suffix[1:]) == "tmx" or language_code(suffix) == code:
                if read:
                    raise InputError(f"{quoted(read)} is in {language} too; unpack them, and name the files", name)
                file, read = TextFile(stream, name, [code], self.encoding, True), relative_path
                yield from _tmx_lines(file, code) if is_tmx(file) else file.all_lines()


def _tmx_lines(file: TextFile, code: str) -> Lines:
    """Each translation unit's first variant in the language, of whichever region."""
    for number, unit in enumerate(elements(file, (block for _, block in file.blocks()), "tu"), 1):
        variants = _VARIANT.findall(without_sections(unit.content) if "<!" in unit.content else unit.content)
        text = next((text for language, text in variants if language_code(language) == code), "")
        yield number, plain_text(_NOT_TEXT.sub(" ", text))


def _column(file: TextFile, code: str, languages: Sequence[str]) -> Lines:
    """The header or the file's name orders the columns, as in `WikiMatrix.de-en.tsv`. Scores are passed over."""
    codes = [*map(language_code, languages)]
    header, rows = read_table(file, lambda names: set(codes) <= set(map(language_code, names)))
    named = [language_code(column_name(cell)) for cell in header or ()]
    column, width = named.index(code) if header else None, len(named)
    if re.search(rf"(?<![a-z]){codes[1]}(_[a-z]+)?[-_]{codes[0]}(?![a-z])[^/]*$", file.name.lower()) and not header:
        codes[:2] = codes[1::-1]
        if code == codes[0]:
            file.note(f"as its name says, {code} is read as the first column of text", level=logging.INFO)
    for line, cells in rows:
        if column is None:
            width = len(cells)
            texts = [i for i, cell in enumerate(cells) if width == len(codes) or not _SCORE.fullmatch(cell)]
            if len(texts) < len(codes) or any(cells[i] for i in texts[len(codes) :]):
                expected = f"expected TMX, Moses's zip, or a column for each of {', '.join(languages)}, parted by tabs"
                raise file.error(f"{expected}, not {quoted(' | '.join(cells))}; a header can name the columns", line)
            column = texts[codes.index(code)]
        if len(cells) != width:
            raise file.error(f"the first row has {width} cells, and this one {len(cells)}; check its tabs", line)
        yield line, cells[column]
