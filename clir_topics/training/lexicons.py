"""The lexicons that a model holds or implies, by name."""

from clir_topics.errors import InputError
from clir_topics.lexicon import INDUCED_METHODS, Cognates, InducedLexicon, Lexicon, TableLexicon
from clir_topics.lexicon.induced import TopicWords
from clir_topics.training.model import Model

METHODS = ("aligned", *INDUCED_METHODS, "cognates")


def model_lexicon(model: Model, source: str, target: str, method: str | None = None) -> Lexicon:
    """By default the aligned lexicon; within one language, which has none, `induced_method`."""
    source, target = model.language(source), model.language(target)
    method = method or ("aligned" if source != target else induced_method(model))
    spellings = model.vocabularies[target].spellings
    if method not in METHODS:
        raise InputError(f"{method!r} is no lexicon method; use one of {', '.join(METHODS)}")
    if method == "cognates":
        return Cognates(spellings)
    if method != "aligned":
        sides = (
            TopicWords(model.vocabularies[code], model.topic_rows[code], model.side(code)) for code in (source, target)
        )
        return InducedLexicon(model.members, next(sides), next(sides), method)
    if source == target:
        raise InputError(f"nothing is aligned within one language; use one of {', '.join(INDUCED_METHODS)}")
    return TableLexicon(model.vocabularies[source], spellings, model.lexicons[source, target])


def induced_method(model: Model) -> str:
    """The best way to read a lexicon off this model's topics."""
    return "ti+cue" if model.members[0].is_probabilistic else "cosine"
