"""Precision@1 and MRR of each lexicon method against a dictionary.

    python -m scripts.benchmarks.lexicons MODEL DICTIONARY en fr

The words are a seeded sample of the dictionary's one-word entries whose two sides each occur at least 20 times in
training. A candidate is right if it has the stem of any listed translation; MRR counts the first ten.
"""

from pathlib import Path

import click
import numpy as np

from clir_topics import Model
from clir_topics.lexicon.dictionary import Dictionary, Side, open_dictionary
from clir_topics.training.lexicons import METHODS, model_lexicon

LEAST_COUNT = 20


@click.command(help=__doc__)
@click.argument("model_path", type=click.Path(exists=True, path_type=Path))
@click.argument("dictionary_path", type=click.Path(exists=True, path_type=Path))
@click.argument("source")
@click.argument("target")
@click.option("--words", default=1000)
def main(model_path: Path, dictionary_path: Path, source: str, target: str, words: int) -> None:
    model = Model.load(model_path)
    own, other = model.vocabularies[source], model.vocabularies[target]
    sides = Side.of(model.analyzers[source], own), Side.of(model.analyzers[target], other)
    dictionary = Dictionary(open_dictionary(dictionary_path, sides[0], sides[1:])[1], *sides)
    answers = {}
    for word in np.flatnonzero(own.counts >= LEAST_COUNT):
        phrases = [dictionary.phrases[entry] for entry in dictionary.translations(own.terms[word]).ids]
        ids = other.ids(phrases)
        if (other.counts[ids[ids >= 0]] >= LEAST_COUNT).any():
            answers[word] = ids
    sample = np.random.default_rng(0).permutation(list(answers))[:words]
    print(f"{len(sample)} words\n\n| --method | Precision@1 | MRR |\n| --- | --- | --- |")
    for method in (method for method in METHODS if method != "pairs" or model.members[0].pairs is not None):
        lexicon, forms = (
            model_lexicon(model, source, target, method),
            own.spellings if method == "cognates" else own.terms,
        )
        right = (np.isin(lexicon.translations(forms[word]).top(10).ids, answers[word]) for word in sample)
        reciprocal_ranks = np.array([hits.any() and 1 / (hits.argmax() + 1) for hits in right], float)
        print(f"| {method} | {np.mean(reciprocal_ranks == 1):.3f} | {reciprocal_ranks.mean():.3f} |")


if __name__ == "__main__":
    main()
