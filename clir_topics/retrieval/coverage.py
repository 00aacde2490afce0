"""How much of the queries each source knew, and whether they are in the language that was said."""

import logging
from collections import Counter
from collections.abc import Sequence

from clir_topics.errors import InputError
from clir_topics.retrieval.searcher import TopicSearcher
from clir_topics.retrieval.weighing import SOURCES

_ENOUGH_TO_JUDGE = 40

logger = logging.getLogger(__name__)


def coverage(searcher: TopicSearcher, queries: Sequence[str]) -> dict[str, int]:
    """The number of query terms, then the number known to each source in use, and to none."""
    settings = searcher.settings
    counts: Counter[str] = Counter()
    for query in searcher.read(queries):
        known: dict[str, set[str]] = {}
        for mixture, own in zip(searcher.mixtures, query, strict=True):
            for term in own:
                sources, _, topic_row = mixture.evidence(term)
                known.setdefault(term.term, set()).update(sources, ["topics"] * (topic_row >= 0))
        counts.update(name for names in known.values() for name in ("terms", *(names or ["none"])))
    in_use = [name for name in SOURCES if counts[name]]
    in_use += ["dictionary"] * bool(searcher.dictionaries and settings.dictionary)
    in_use += ["topics"] * bool(searcher.mixtures[0].topic_weight)
    return {name: counts[name] for name in ("terms", *in_use, "none")}


def check_queries(searcher: TopicSearcher, queries: Sequence[str]) -> dict[str, int]:
    """Report `coverage`, and refuse many queries that cannot be in the searcher's language."""
    if searcher.settings.is_lucene:
        return {}
    counts = coverage(searcher, queries)
    language, terms = searcher.topic_language, counts["terms"]
    shares = {code: _known_share(searcher, queries, code) for code in searcher.model.languages}
    likeliest = max(shares, key=shares.__getitem__)
    problem = ""
    if shares[likeliest] > shares[language] + 0.25:
        problem = f"The query language looks like {likeliest}, not {language}; check --topic-language"
    elif max(shares[language], counts.get("dictionary", 0) / max(terms, 1)) < 0.1:
        problem = f"The model knows {shares[language]:.0%} of the query words; check their language and encoding"
    if problem and terms >= _ENOUGH_TO_JUDGE:
        raise InputError(problem[0].lower() + problem[1:])
    if problem and terms:
        logger.warning("%s.", problem)
    known = ", ".join(f"{name} {count:,}" for name, count in counts.items() if name != "terms")
    logger.info("Of %s query terms, each source knew: %s.", f"{terms:,}", known)
    return counts


def _known_share(searcher: TopicSearcher, queries: Sequence[str], language: str) -> float:
    counts, terms = searcher.model.count_terms(queries[:500], language)
    return searcher.model.known_share(counts.sum(axis=0), terms, language)
