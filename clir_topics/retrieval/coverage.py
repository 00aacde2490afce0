"""How much of the queries each source knew, and whether they are in the language that was said."""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import Any

from clir_topics.errors import InputError
from clir_topics.retrieval.pair import Pair
from clir_topics.retrieval.query import Query, Reading
from clir_topics.retrieval.searcher import TopicSearcher
from clir_topics.retrieval.sources.listed import Listed
from clir_topics.training import Model

_ENOUGH_TO_JUDGE, _LARGE = 40, 2000

logger = logging.getLogger(__name__)


def coverage(searcher: TopicSearcher, queries: Sequence[Any]) -> dict[str, int]:
    """For queries from `read`, the number of their terms, then the number known to each source, and to none."""
    counts: Counter[str] = Counter()
    for query in queries:
        known: dict[str, set[str]] = {}
        for index in range(len(searcher.indexes)):
            for word, sources, in_topics in searcher.scorer.evidence(query, index):
                known.setdefault(word, set()).update(sources, ["topics"] * in_topics)
        counts.update(name for names in known.values() for name in ("terms", *(names or ["none"])))
    names = ["terms", *searcher.settings.preset.sources.weights, "translated", "topics", "none"]
    always = {"terms", "none", *["dictionary"] * bool(searcher.dictionaries)}
    return {name: counts[name] for name in names if counts[name] or name in always}


def check_queries(searcher: TopicSearcher, queries: Sequence[Query], read: Sequence[Any]) -> dict[str, int]:
    """Report `coverage`, and refuse many queries that are clearly in another of the model's languages."""
    if not searcher.settings.preset.sources.weights:
        return {}
    counts = coverage(searcher, read)
    terms, language = counts["terms"], searcher.topic_language
    if searcher.model and language in searcher.model.languages:
        shares = {code: _known_share(searcher.model, queries, code) for code in searcher.model.languages}
        likeliest = max(shares, key=shares.__getitem__)
        if shares[likeliest] > shares[language] + 0.25:
            problem = f"query language looks like {likeliest}, not {language}; check --topic-language"
            # Names are known to the side that happens to have seen them. Only a language's own text is mostly known.
            if terms >= _ENOUGH_TO_JUDGE and shares[likeliest] > 0.7:
                raise InputError(f"the {problem}")
            logger.warning("The %s.", problem)
    for number, pair in enumerate(searcher.pairs):
        if pair.dictionaries and not (pair.model or any(one.translations for one in queries)):
            _check_dictionaries(pair, [query[number] for query in read])
        if not (pair.is_monolingual or pair.model or pair.dictionaries or any(one.translations for one in queries)):
            logger.warning(
                "Nothing translates %s into %s, so only words that are spelled alike can match. "
                "Give --dictionary or --translated-topics, or add a model with `index --model`.",
                language,
                pair.index.language,
            )
    known = ", ".join(f"{name} {count:,}" for name, count in counts.items() if name != "terms")
    logger.info("Of %s query terms, each source knew: %s.", f"{terms:,}", known)
    translates = (
        any(map(searcher.settings.uses, ("aligned", "dictionary", "induced"))) or searcher.settings.needs_topics
    )
    if translates and terms >= _ENOUGH_TO_JUDGE and counts["none"] > terms / 2:
        logger.warning("Most query terms match nothing; check the languages and encodings of topics and dictionaries.")
    return counts


def _check_dictionaries(pair: Pair, readings: Sequence[Reading]) -> None:
    """With no model, only the queries can tell a dictionary of other languages. Names and short lists tell nothing."""
    terms = {term for reading in readings for term in reading.terms if term.word.isalpha() and not term.has_capital}
    sizes = len(pair.index.vocabulary), sum(len(dictionary.table) for dictionary in pair.dictionaries)
    if len(terms) >= _ENOUGH_TO_JUDGE and min(sizes) >= _LARGE:
        translated = sum(pair.part(Listed).said(term).size > 0 for term in terms)
        if translated < len(terms) / 10:
            raise InputError(
                f"the dictionary translates {translated} of {len(terms)} query words into words of the index; check "
                f"that it is between {pair.language.code} and {pair.index.language}, and check --topic-language"
            )


def _known_share(model: Model, queries: Sequence[Query], language: str) -> float:
    counts, terms = model.count_terms(list(map(str, queries[:500])), language)
    return model.known_share(counts.sum(axis=0), terms, language)
