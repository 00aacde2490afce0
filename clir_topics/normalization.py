"""The one normal form of text, in which words that look the same are the same.

It is Unicode's NFC, without invisible characters, with one apostrophe and one hyphen, and with the compatibility
forms of letters, digits and spaces made plain. All of NFKC would do harm: it makes "Java™" one word, joins a
footnote's mark to the word before it, and splits a Thai vowel that the word breaker needs whole.
"""

import re
import unicodedata
from functools import cache

import numpy as np

# Unicode's default-ignorable characters.
_INVISIBLE = (
    "\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0\U000e0000-\U000e0fff"
)
# Three of them are part of some scripts' spelling.
_MEANINGFUL = (
    "(?<=[\u0600-\u0dff\ufb50-\ufdff\ufe70-\ufefc]\u200c)",  # the non-joiner, in Persian and the scripts of India
    "(?<=[\u0900-\u0dff]\u200d)",  # the joiner, in those of India
    "(?<=[\u0e00-\u0eff\u1000-\u109f\u1780-\u17b3\u17b6-\u17ff]\u200b)",  # the break between words of Thai and Khmer
)
_PUNCTUATION = dict.fromkeys("´\u1ffdʻʼ‘’′＇", "'") | dict.fromkeys("\u2010\u2011", "-")
# The blocks that hold spaces, ligatures, wide, narrow and mathematical letters, radicals and Arabic's shapes.
_COMPATIBLE = (
    "\xa0µĲĳĿŀſǄ-ǌǱ-ǳϐ-ϖϰ-ϵևٵ-ٸ\u2000-\u200a\u202f\u205fℂℊ-ℓℕℙ-ℝℤℬ-ℹⅠ-ⅿ\u2e80-\u2fd5\u3000"
    "\ufb00-\ufdf9\ufe70-\ufefc０-９Ａ-Ｚａ-ｚ\uff66-\uffdc\U0001d400-\U0001d7ff"
)
_CHANGED = re.compile(f"[{_INVISIBLE}{''.join(_PUNCTUATION)}{_COMPATIBLE}](?!{'|'.join(_MEANINGFUL)})")
_IS_INVISIBLE = re.compile(f"[{_INVISIBLE}]").match


def normalize(text: str) -> str:
    """`text` in the normal form. Every analyzer applies this, so only code that compares raw text needs it."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _CHANGED.sub(lambda found: _plain(found[0]), text))


@cache
def _plain(character: str) -> str:
    return "" if _IS_INVISIBLE(character) else _PUNCTUATION.get(character) or unicodedata.normalize("NFKC", character)


def original_spans(text: str, normal: str, spans: np.ndarray) -> np.ndarray:
    """Where the (start, end) `spans` of `normal`, a normalised `text`, lie in `text`."""
    # Both hold the same sequence of visible, fully decomposed characters, so those are the common measure.
    ours, theirs = (np.fromiter(map(_size, "\xad" + version), int).cumsum() for version in (text, normal))
    starts, ends = theirs[spans].T
    return np.stack([np.searchsorted(ours, starts, "right") - 1, np.searchsorted(ours, ends)], axis=1)


@cache
def _size(character: str) -> int:
    return len(unicodedata.normalize("NFD", normalize(character)))
