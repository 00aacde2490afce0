"""The vocabulary for the browser's search, which must know "printing" as "print" without Lucene's stemmers.

The model keeps one spelling for each term. Together these show how the language inflects: "copies" for the term
"copi" gives the rule "add es". The commonest rules are tried on every term, and the real analyzer says which of the
results lead back to it. So the page accepts no form that the model would read as another word.
"""

from collections import Counter, defaultdict
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from clir_topics.applications.inspection.member import Member
from clir_topics.lucene import Analyzer, AnalyzerSpec

_RULES = 60  # of the whole language
_RULES_BY_ENDING = 25  # of the terms with the same last letter
_MOST_TRIED = 20_000  # the commonest terms; the others are found as they are commonly spelled
_LEAST_SHARE = 0.2  # of a word's occurrences, for a topic to be one of its topics


class Rule(NamedTuple):
    """A form is `before` + the term without its ending `cut` + `after`."""

    before: str
    cut: str
    after: str

    @classmethod
    def between(cls, term: str, form: str) -> "Rule":
        if term in form:
            before, _, after = form.partition(term)
            return cls(before, "", after)
        shared = max(length for length in range(len(term)) if form.startswith(term[:length]))
        return cls("", term[shared:], form[shared:])

    def apply(self, term: str) -> str:
        return self.before + term.removesuffix(self.cut) + self.after


def searchable_words(member: Member, language: str) -> dict[str, Any]:
    """Every term with its spelling, the numbers of the rules that give its other forms, and its topics."""
    vocabulary, rows = member.model.vocabularies[language], member.model.topic_rows[language]
    commonest = np.argsort(-vocabulary.counts, kind="stable")
    tried = commonest[((rows >= 0) | (vocabulary.document_counts > 1))[commonest]][:_MOST_TRIED].tolist()
    rules, accepted = inflections(vocabulary.terms, vocabulary.spellings, tried, member.model.analyzers[language])
    topics = _main_topics(member, language)
    return {
        "terms": vocabulary.terms,
        "spellings": vocabulary.spellings,
        "rules": list(map(list, rules)),
        "accepted": accepted,
        "topics": [topics[row] if row >= 0 else [] for row in rows.tolist()],
    }


def inflections(
    terms: list[str], spellings: list[str], tried: list[int], spec: AnalyzerSpec
) -> tuple[list[Rule], list[list[int]]]:
    """The rules, and for each term the numbers of those that the analyzer accepts."""
    by_ending: dict[str, Counter[Rule]] = defaultdict(Counter)
    for term, spelling in zip(terms, spellings, strict=True):
        if term.isalpha() and (rule := Rule.between(term, spelling.lower())).cut != term:
            by_ending[term[-1]][rule] += 1
    general = [rule for rule, _ in sum(by_ending.values(), Counter[Rule]()).most_common(_RULES)]
    candidates = {
        ending: list(dict.fromkeys([*general, *(rule for rule, _ in rules.most_common(_RULES_BY_ENDING))]))
        for ending, rules in by_ending.items()
    }
    suffixes = [rule.after for rule in general if rule.after and not (rule.before or rule.cut)][:2]  # for set-ting-s
    analyzer, numbers = Analyzer(spec), dict[Rule, int]()

    def confirmed(trials: list[tuple[int, Rule]]) -> list[tuple[int, Rule]]:
        found, _, _, offsets = analyzer.columns([rule.apply(terms[number]) for number, rule in trials])
        spans = zip(trials, pairwise(offsets.tolist()), strict=True)
        return [trial for trial, (first, end) in spans if found[first:end] == [terms[trial[0]]]]

    accepted: list[list[int]] = [[] for _ in terms]
    words = [number for number in tried if terms[number].isalpha()]
    for batch in (words[start : start + 1000] for start in range(0, len(words), 1000)):
        trials = [(number, rule) for number in batch for rule in candidates.get(terms[number][-1], general)]
        once = confirmed([(number, rule) for number, rule in trials if terms[number].endswith(rule.cut)])
        twice = confirmed([(n, rule._replace(after=rule.after + suffix)) for n, rule in once for suffix in suffixes])
        for number, rule in dict.fromkeys(once + twice):
            accepted[number].append(numbers.setdefault(rule, len(numbers)))
    return list(numbers), accepted


def _main_topics(member: Member, language: str) -> list[list[tuple[int, float]]]:
    """For each row, its heaviest topic and any other with a good share, each with that share."""
    weights = abs(member.topics.word_topic[member.model.side(language)])
    topics = []
    for start, stop in zip(weights.indptr[:-1], weights.indptr[1:], strict=True):
        shares = weights.data[start:stop] / (weights.data[start:stop].sum() or 1)
        main = np.flatnonzero(shares >= _LEAST_SHARE)
        main = main if len(main) else np.argsort(-shares, kind="stable")[:1]
        topics.append([(int(weights.indices[start + at]), round(float(shares[at]), 2)) for at in main])
    return topics
