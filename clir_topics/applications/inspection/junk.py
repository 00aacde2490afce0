"""Topics that say nothing about a subject, however well they score."""

from collections.abc import Mapping, Sequence
from typing import Any

from clir_topics.models.diagnostics.words import QUESTION_WORDS

JUDGED_WORDS = 10


def junk(words: Mapping[str, Sequence[Mapping[str, Any]]]) -> str | None:
    """Why a topic with these top words in each language is junk, if it is."""
    tops = [side[:JUDGED_WORDS] for side in words.values()]
    if max(map(len, tops)) < QUESTION_WORDS:
        return "almost no words"
    if 2 * sum(_is_word(each["word"]) for side in tops for each in side) <= sum(map(len, tops)):
        return "mostly numbers and symbols"
    return None


def _is_word(text: str) -> bool:
    """Not 2024, A1 or x. A lone letter of a script without capitals, such as Chinese, can be a word."""
    letters, digits = sum(map(str.isalpha, text)), sum(map(str.isdigit, text))
    return letters > digits and (len(text) > 1 or text.lower() == text.upper())
