"""A text with each word's topic."""

from typing import Any

from clir_topics.applications.inspection.member import Member
from clir_topics.errors import InputError
from clir_topics.limits import MAX_QUERY_CHARACTERS
from clir_topics.lucene import Analyzer
from clir_topics.models.diagnostics.words import word_topics


def annotate(member: Member, text: str, language: str) -> dict[str, Any]:
    """`text` with the likeliest topic of each word that the topics know, given the rest of the text."""
    member.require_probabilities("a word's topic")
    if len(text) > MAX_QUERY_CHARACTERS:
        raise InputError(f"the text has {len(text):,} characters; give at most {MAX_QUERY_CHARACTERS:,}")
    model = member.model
    language = model.language(language)
    tokens = Analyzer(model.analyzers[language]).tokens(text)
    rows = member.rows([token.term for token in tokens], language)
    known = [token for token, row in zip(tokens, rows, strict=True) if row >= 0]
    theta = model.infer_texts([text], language)[member.number].dense()[0]
    posteriors = word_topics(member.topics, model.side(language), rows[rows >= 0], theta)
    words = [
        {
            "word": text[token.start : token.end],
            "start": token.start,
            "end": token.end,
            "topic": int(posterior.argmax()),
            "probability": float(posterior.max()),
        }
        for token, posterior in zip(known, posteriors, strict=True)
    ]
    return {"language": language, "text": text, "words": words}


def pieces(annotation: dict[str, Any]) -> list[tuple[str, int | None]]:
    """The whole text, cut into words with their topics and the stretches between. Overlaps are shown once."""
    text, done = annotation["text"], 0
    cut: list[tuple[str, int | None]] = []
    for word in annotation["words"]:
        if word["end"] > done:
            start = max(done, word["start"])
            cut += [(text[done:start], None), (text[start : word["end"]], word["topic"])]
            done = word["end"]
    return [*cut, (text[done:], None)]
