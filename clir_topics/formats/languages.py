"""The ways in which files name a language."""

import re

# ISO 639-1 codes, each followed by its other names.
_NAMES = """
    am amh, ar ara arabic, bg bul bulgarian, bn ben bengali, ca cat catalan, cs ces cze cz czech,
    da dan danish, de deu ger german, el ell gre greek, en eng english, es spa spanish, et est estonian,
    eu eus baq basque, fa fas per persian farsi, fi fin finnish, fr fra fre french, ga gle irish, gl glg,
    gu guj, ha hau, he heb hebrew, hi hin hindi, hu hun hungarian, hy hye arm, id ind indonesian,
    it ita italian, ja jpn jp japanese, ko kor korean, lt lit, lv lav, mr mar, nl nld dut dutch,
    no nor nob nb norwegian, pl pol polish, pt por portuguese, ro ron rum romanian, ru rus russian,
    sk slk, sl slv, so som, sr srp, sv swe swedish, sw swa, ta tam, te tel, th tha thai, tr tur turkish,
    uk ukr ukrainian, ur urd, vi vie, yo yor, zh zho chi cmn chinese
"""
_CODES = {name: group.split()[0] for group in _NAMES.split(",") for name in group.split()}
_CLEF_PREFIXES = {
    "c": "zh", "e": "en", "f": "fr", "g": "de", "i": "it", "du": "nl", "ge": "de", "gr": "el", "sp": "es", "sw": "sv",
}  # fmt: skip

WINDOWS_1252_LANGUAGES = frozenset(
    re.findall(r"\w+", "af br ca da de en es et eu fi fo fr ga gl id is it la lb ms nl nn no oc pt sq sv sw tl")
)


def language_code(name: str) -> str:
    """`nl` for each of `NL`, `nld`, `nl-BE` and `Dutch`."""
    name = re.split("[-_]", name.strip().lower())[0]
    return _CODES.get(name, name)


def clef_language(prefix: str) -> str | None:
    """The language of a tag such as `<SP-title>`. None for an initial that could be several."""
    return _CLEF_PREFIXES.get(prefix.lower(), language_code(prefix) if len(prefix) > 1 else None)
