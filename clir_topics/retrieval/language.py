"""The language of the queries: its analyzer, and what a model knows of its words, if there is one."""

import logging

from clir_topics.corpus import Vocabulary
from clir_topics.index import TopicIndex
from clir_topics.lexicon.dictionary import Side
from clir_topics.lucene import LANGUAGES, Analyzer, AnalyzerSpec

logger = logging.getLogger(__name__)


class QueryLanguage:
    """`vocabulary` is None unless the index's model was trained on this language."""

    def __init__(self, code: str, index: TopicIndex) -> None:
        self.code, model = code.lower(), index.model
        self.vocabulary: Vocabulary | None = model.vocabularies.get(self.code) if model else None
        if model and self.vocabulary:
            self.side, self.size = Side.of(model.analyzers[self.code], self.vocabulary), self.vocabulary.counts.sum()
        else:
            self.side, self.size = Side(index.reader if self.code == index.language else _analyzer(self.code)), 0

    def word(self, term: str) -> int:
        """The term's id in `vocabulary`, or -1."""
        return int(self.vocabulary.ids([term])[0]) if self.vocabulary else -1

    def seen(self, term: str) -> int:
        """How often training saw the term."""
        word = self.word(term)
        return int(self.vocabulary.counts[word]) if self.vocabulary and word >= 0 else 0

    def probability(self, term: str) -> float | None:
        """P(q), if training tells it."""
        return (self.seen(term) + 0.5) / self.size if self.vocabulary else None


def _analyzer(code: str) -> Analyzer:
    if code in LANGUAGES:
        return Analyzer(code)
    analyzer = Analyzer(AnalyzerSpec(code, "plain"))
    logger.warning("Lucene has no analyzer for %s, so queries are read as plain words, without stemming.", code)
    return analyzer
