"""Which analyzer made an index. The same options meant other analyzers in older releases of Lucene and Anserini."""

import re
from typing import Any

from clir_topics.lucene.chains import lucene_analyzer
from clir_topics.lucene.fields import ANALYZER_KEY, NOTE_KEY
from clir_topics.lucene.languages import UNANALYZED, AnalyzerSpec
from clir_topics.lucene.ranking import text_term

_SAMPLED_TERMS = 1000


def analysis_of(commit: Any, field: Any, said: AnalyzerSpec) -> AnalyzerSpec:
    """`commit` is Lucene's `SegmentInfos`, `field` its `Terms`, and `said` names the options of the build."""
    notes = commit.getUserData()
    if notes.containsKey(ANALYZER_KEY):
        return said
    if not notes.containsKey(NOTE_KEY):
        if said.analyzer == "plain" and said.language in UNANALYZED:
            return AnalyzerSpec(said.language, "whitespace")
        if said.analyzer == "ko" and _holds_hangul_bigrams(field):
            return AnalyzerSpec(said.language, "zh")
    made = said.in_lucene(commit.getIndexCreatedVersionMajor())
    lucene_analyzer(made)  # refuses one that this Lucene cannot make
    return made


def _holds_hangul_bigrams(field: Any) -> bool:
    """Korean words have all lengths. Bigrams have two letters, or one where it stood alone."""
    cursor, longest = field.iterator(), 0
    term = None if cursor.seekCeil(text_term("가").bytes()).name() == "END" else cursor.term()
    for _ in range(_SAMPLED_TERMS):
        if term is None:
            break
        if re.fullmatch("[가-힣]+", word := term.utf8ToString()):
            longest = max(longest, len(word))
        term = cursor.next()
    return longest == 2
