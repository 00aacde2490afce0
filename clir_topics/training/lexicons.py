"""The lexicons that a model holds or implies, by name."""

from clir_topics.errors import InputError
from clir_topics.lexicon import INDUCED_METHODS, Cognates, InducedLexicon, Lexicon, TableLexicon
from clir_topics.lexicon.induced import TopicWords
from clir_topics.lexicon.topical import PairLexicon
from clir_topics.training.model import Model

METHODS = ("aligned", "pairs", *INDUCED_METHODS, "cognates")


def model_lexicon(model: Model, source: str, target: str, method: str | None = None) -> Lexicon:
    """By default the aligned lexicon, or muto's matching; within one language, which has neither, `induced_method`."""
    source, target = model.language(source), model.language(target)
    across = "pairs" if model.settings["method"] == "muto" else "aligned"
    method = method or (across if source != target else induced_method(model))
    spellings = model.vocabularies[target].spellings
    if method not in METHODS:
        raise InputError(f"{method!r} is no lexicon method; use one of {', '.join(METHODS)}")
    if method == "cognates":
        return Cognates(spellings)
    if method in INDUCED_METHODS:
        return InducedLexicon(model.members, _words(model, source), _words(model, target), method)
    if source == target:
        raise InputError(f"nothing is aligned within one language; use one of {', '.join(INDUCED_METHODS)}")
    if method == "pairs":
        return pair_lexicon(model, source, target)
    return TableLexicon(model.vocabularies[source], spellings, model.lexicons[source, target])


def induced_method(model: Model) -> str:
    """The best way to read a lexicon off this model's topics."""
    return "ti+cue" if model.members[0].is_probabilistic else "cosine"


def pair_lexicon(model: Model, source: str, target: str) -> PairLexicon:
    """Muto's matching, or the translations by topic of bitam and jointlda."""
    if not model.members or model.members[0].pairs is None:
        raise InputError("this model's topics are not over pairs of words; train with --method bitam, muto or jointlda")
    return PairLexicon(model.members, _words(model, source), _words(model, target))


def _words(model: Model, language: str) -> TopicWords:
    return TopicWords(model.vocabularies[language], model.topic_rows[language], model.side(language))
