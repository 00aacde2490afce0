import bz2
import codecs
import gzip
import lzma

import pytest

from clir_topics.errors import InputError
from clir_topics.formats.text import open_text

TEXT = "Haïti, “één” keer\nœuvre à 5 €\n"
RUSSIAN = "Пестициды в детском питании\n"


def lines(path, *languages, encoding=None, is_bulk=False):
    with open_text(path, languages, encoding, is_bulk) as file:
        return [line for _, line in file.lines()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings_need_no_option(save, encoding, newline):
    assert lines(save(TEXT.replace("\n", newline).encode(encoding)), "nl") == TEXT.splitlines()


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_compression_is_told_by_content(save, compress):
    assert lines(save(compress(TEXT.encode()))) == TEXT.splitlines()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
def test_no_character_is_cut_between_blocks(save, encoding):
    expected = [f"{number} 婴儿食品 𠀀" for number in range(40_000)]
    path = save("\n".join(expected).encode(encoding))
    assert lines(path, "zh", encoding="gb18030" if encoding == "gb18030" else None) == expected


def test_latin_1_is_found_after_a_long_ascii_start(save):
    assert lines(save(b"plain text\n" * 150_000 + b"caf\xe9\n"), "fr")[-1] == "café"


def test_a_byte_means_the_same_whatever_its_neighbours(save):
    assert lines(save(b"caf\xe9 \x80 \x81\n"), "fr", is_bulk=True) == ["café € \ufffd"]


@pytest.mark.parametrize("language", ["fr", "pl"])
def test_one_broken_character_does_not_stop_a_corpus(save, caplog, language):
    path = save(b"x\nprzewodnicz \xc4 \n" + "gęślą \ufffd\n".encode())
    assert lines(path, language, is_bulk=True) == ["x", "przewodnicz \ufffd ", "gęślą \ufffd"]
    assert [message.split(": ")[0] for message in caplog.messages] == [f"{path}, line 2"]


def test_a_corpus_in_two_encodings_is_refused_unless_told_otherwise(save):
    path = save(TEXT.encode() * 50 + TEXT.encode("cp1252") * 5)
    with pytest.raises(InputError, match="line 101: this line is not valid utf-8"):
        lines(path, "fr", is_bulk=True)
    for name in ("utf-8", "UTF-8", "utf8"):
        assert len(lines(path, "fr", encoding=name, is_bulk=True)) == 110


def test_a_language_that_latin_1_cannot_spell_needs_its_encoding(save):
    path = save(f"1\n{RUSSIAN}".encode("koi8-r"))
    with pytest.raises(InputError, match="cannot spell 'ru'; give its --encoding"):
        lines(path, "ru")
    assert lines(path, "ru", encoding="KOI8-R") == ["1", RUSSIAN.strip()]


def test_one_encoding_option_serves_a_mix_of_legacy_and_utf_8_files(save):
    assert lines(save(RUSSIAN), "ru", encoding="koi8-r") == [RUSSIAN.strip()]


def test_utf_16_without_a_mark_needs_its_encoding(save):
    path = save(TEXT.encode("utf-16-le"))
    with pytest.raises(InputError, match="--encoding"):
        lines(path)
    assert lines(path, encoding="utf-16-le") == TEXT.splitlines()


def test_one_broken_character_does_not_turn_utf_8_into_latin_1(save):
    with pytest.raises(InputError, match="line 3: this line is not valid utf-8"):
        lines(save(TEXT.encode() + b"caf\xc3\n"), "fr")


@pytest.mark.parametrize(
    ("encoding", "cause"), [("utf-8", "true --encoding"), ("klingon", "unknown"), ("hex", "unknown")]
)
def test_a_wrong_encoding_is_refused(save, encoding, cause):
    with pytest.raises(InputError, match=cause):
        lines(save(b"caf\xe9\n"), encoding=encoding)


def test_marks_inside_joined_files_are_dropped(save):
    assert lines(save(codecs.BOM_UTF8 + b"a\n" + codecs.BOM_UTF8 + b"b\n")) == ["a", "b"]


def test_only_a_line_feed_ends_a_line(save):
    assert lines(save("a\u2028b\x85c\x0cd\re\nf\n")) == ["a\u2028b\x85c\x0cd\re", "f"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04sheet", "binary"),
        (gzip.compress(b"text\n" * 99, mtime=0)[:-9], "cut short"),
        (b"\xff\xfea\0b", "not valid"),
    ],
)
def test_binary_and_damaged_files_are_refused(save, content, cause):
    with pytest.raises(InputError, match=cause):
        lines(save(content))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent.txt: .*No such file"):
        lines(tmp_path / "absent.txt")
