"""The searches that `fused` is fitted on. xquad and debian are left out whole, to be tested on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from clir_topics import TopicSearcher
from clir_topics.formats import read_qrels, read_topic_fields
from clir_topics.retrieval import Query, Settings
from clir_topics.retrieval.profile import Profile
from clir_topics.retrieval.sources.trust import Trust
from scripts.benchmarks.quality import OUT_OF_DOMAIN, Case

MOST_TOPICS = 700


@dataclass(frozen=True)
class Search:
    """A case's topics in one language, perhaps with a dictionary, and with the `translations` in that file."""

    case: Case
    language: str = "en"
    dictionary: Path | None = None
    translations: str = ""

    @property
    def collection(self) -> str:
        """Sets with the same documents, or the same source in another language, count as one."""
        return self.case.name.partition("-")[0]

    def searcher(self) -> TopicSearcher:
        """Under the numbers of the moment."""
        opened = self._opened
        opened.pairs[0].part(Trust).believed.cache_clear()
        return opened.with_settings(Settings.choose(None, Profile.of(opened.collection, self.language)))

    @cached_property
    def topics(self) -> tuple[list[Query], list[np.ndarray]]:
        """The queries, and the numbers of each one's relevant documents."""
        folder, qrels = self.case.folder / "topics", read_qrels(self.case.folder / "qrels.txt")
        texts = read_topic_fields(folder / f"{self.language}.tsv", language=self.language)
        others = (
            [read_topic_fields(folder / self.translations, language=self.case.language)] if self.translations else []
        )
        qids = [qid for qid in texts if qid in qrels]
        qids = qids[:: -(-len(qids) // MOST_TOPICS)]
        found = (
            self._opened.collection.find([docid for docid, grade in qrels[qid].items() if grade > 0]) for qid in qids
        )
        return [Query(texts[qid], [own[qid] for own in others]) for qid in qids], [own[own >= 0] for own in found]

    @cached_property
    def _opened(self) -> TopicSearcher:
        return TopicSearcher(self.case.index(), self.language, dictionary=self.dictionary)


class Cases:
    def __init__(self, data: Path, work: Path) -> None:
        news = [Case(data, work, name, code, (f"news-{code}",)) for name, code in OUT_OF_DOMAIN if name != "xquad"]
        europarl, dutch, greek, captions = (
            Case(data, work, name, code, (name,))
            for name, code in [("europarl", "fr"), ("lohelp", "nl"), ("lohelp", "el"), ("multi30k", "de")]
        )
        freedict = {code: data / "dictionaries" / f"en-{code}.tsv" for code in ("nl", "el")}
        english_captions = replace(captions, language="en", other="de")
        self.out_of_domain = [Search(case, dictionary=case.large) for case in news]
        self.in_domain = [*map(Search, (europarl, dutch, greek, captions)), Search(english_captions, "de")]
        self.across = [
            *self.out_of_domain,
            *self.in_domain,
            *map(Search, news[:5]),
            *(Search(replace(case, training=()), dictionary=case.large) for case in news[:5]),
            *(Search(replace(case, training=()), dictionary=freedict[case.language]) for case in (dutch, greek)),
            Search(dutch, dictionary=freedict["nl"]),
            Search(replace(captions, name="lohelp")),
            Search(replace(europarl, name="taln"), dictionary=europarl.large),
            Search(Case(data, work, "lohelp", "en"), "de", captions.large),
            Search(english_captions, "de", captions.large),
        ]
        cranfield = Search(Case(data, work, "cranfield", "en", ("cranfield",)))
        self.within = [cranfield, *(Search(case, case.language) for case in (*news, captions))]
        self.with_feedback = [*self.out_of_domain, *self.in_domain[3:], cranfield]
        self.with_own_topics = [replace(own, case=replace(own.case, own_topics=True)) for own in self.out_of_domain]
        self.translated = [
            Search(case, translations=name)
            for case in news
            if (case.folder / "topics" / (name := f"{case.language}-t5.tsv")).exists()
        ]


def weights(searches: Sequence[Search]) -> list[float]:
    """A set that is searched in many ways must not outvote the others."""
    counts = Counter(search.case.name for search in searches)
    return [counts[search.case.name] ** -0.5 for search in searches]


def average_precision(ranking: np.ndarray, relevant: np.ndarray) -> float:
    ranks = np.flatnonzero(np.isin(ranking, relevant)) + 1
    return float(np.sum(np.arange(1, len(ranks) + 1) / ranks) / max(len(relevant), 1))


def mean_average_precision(search: Search) -> float:
    searcher, (queries, relevant) = search.searcher(), search.topics
    rankings = (searcher.scorer.prepare(query).best(1000)[0] for query in searcher.read(queries))
    return float(np.mean(list(map(average_precision, rankings, relevant))))
