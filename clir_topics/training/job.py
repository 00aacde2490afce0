"""Text with every setting decided, and the steps that make a model of it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from clir_topics.corpus import AlignedCorpus, Vocabulary
from clir_topics.errors import InputError
from clir_topics.progress import progress_bar
from clir_topics.resources import thread_count
from clir_topics.storage.bundle import content_digest
from clir_topics.storage.guard import StrPath
from clir_topics.training import defaults
from clir_topics.training.checkpoint import Checkpoint
from clir_topics.training.defaults import CorpusSize
from clir_topics.training.memory import check_memory
from clir_topics.training.model import Model
from clir_topics.training.monitor import FitMonitor
from clir_topics.training.passages import passages
from clir_topics.training.settings import TrainingSettings
from clir_topics.training.topic_words import choose_topic_rows, move_columns, training_counts
from clir_topics.training.unaligned import corpus_numbers, joined

if TYPE_CHECKING:
    from clir_topics.training.word_pairs import WordPairs

_OBJECTIVES = {"variational": "bound per token", "lsa": "share of variance", "pclsa": "objective per token"}
# The learned lexicons pair two words for the topics if the geometric mean of both directions reaches this.
_LEAST_LEARNED_PAIR = 0.02
# Text without counterparts counts about as little as comparable text does.
_LEAST_CORPUS_WEIGHT = 0.1


class Job:
    """`record` holds all that decides the model's bytes, and nothing that does not, such as threads."""

    def __init__(
        self,
        aligned: AlignedCorpus | None,
        unaligned: Sequence[AlignedCorpus],
        asked: TrainingSettings,
        dictionaries: Sequence[StrPath],
        encoding: str | None,
        threads: int | None,
        scheduler: str | None,
    ) -> None:
        self.aligned, self.threads = aligned, thread_count(threads)
        self.corpus = joined([*([] if aligned is None else [aligned]), *unaligned])
        self._check_languages(asked)
        self.pairs: WordPairs | None = None
        if asked.takes_dictionary:
            from clir_topics.training import word_pairs  # loading a model must not wait for numba

            self.pairs = word_pairs.WordPairs.find(
                self.corpus.analyzers, self.corpus.vocabularies, dictionaries, encoding
            )
            self.corpus = replace(self.corpus, vocabularies=self.pairs.vocabularies)
        self.topic_text = self.corpus if asked.keep_sentences else passages(self.corpus)

        numbers = np.unique(corpus_numbers(self.topic_text), return_inverse=True)[1]
        sizes = [CorpusSize.of(self.topic_text, numbers == number) for number in range(numbers.max() + 1)]
        masses = np.array([defaults.alpha(size, 1) for size in sizes])
        size = CorpusSize(*map(sum, zip(*sizes, strict=True)))
        self.settings = asked.resolved(size, aligned is None or _tokens(self.corpus) > 2 * _tokens(aligned))
        self.estimators = self.settings.estimators(sizes[masses.argmax()])
        chooses_alpha = asked.method == "gibbs" and asked.alpha is None and not asked.learn_priors
        self.inference_factor = defaults.inference_factor(size) if chooses_alpha else 1
        self.record: dict[str, Any] = self.settings.record() | {
            "fits": [estimator.get_params() for estimator in self.estimators],
            "corpus": self._digest(),
            "documents": len(self.corpus),
            "unaligned_documents": sum(map(len, unaligned)),
            "languages": self.corpus.languages,
        }
        scales = (masses / masses.max())[numbers] if asked.alpha is None and np.ptp(masses) else None
        for estimator in self.estimators:
            running = {"n_jobs": self.threads, "scheduler": scheduler, "alpha_scales": scales}
            estimator.set_params(**{name: running[name] for name in running.keys() & estimator.get_params()})

    def run(self, check_alignment: bool, checkpoint: Checkpoint, resume: bool = False) -> Model:
        from clir_topics.corpus.alignment import check_counterparts, check_pairs  # slow to import

        corpus, record = self.corpus, self.record
        if self.aligned is not None:
            check_counterparts(self.aligned)
            if check_alignment:
                check_pairs(self.aligned)
        check_memory(corpus, self.topic_text, record["num_topics"], record["chains"] * (record["samples"] or 1))
        pruning = record["min_documents"], record["max_document_share"], record["concatenate"]
        topic_rows = choose_topic_rows(self.topic_text, *pruning, self.pairs and self.pairs.weights)
        checkpoint.begin(record, resume)
        if self.settings.pairs_words:
            self._learn_lexicons(checkpoint)
            self._fit(topic_rows, checkpoint, dictionary=self._dictionary(topic_rows, checkpoint))
        else:
            self._fit(topic_rows, checkpoint)
            self._learn_lexicons(checkpoint)
        return Model(
            analyzers=corpus.analyzers,
            vocabularies=_weighted_vocabularies(corpus, checkpoint.corpus_weights),
            topic_rows=topic_rows,
            members=[replace(each, alpha=each.alpha * self.inference_factor) for each in checkpoint.members],
            traces=checkpoint.traces,
            lexicons=self.pairs.fill(checkpoint.lexicons) if self.pairs else checkpoint.lexicons,
            fingerprints={code: np.unique(corpus.fingerprints(code)) for code in corpus.languages},
            settings=record,
        )

    def _check_languages(self, asked: TrainingSettings) -> None:
        languages = self.corpus.languages
        if asked.concatenate and len(languages) == 1:
            raise InputError("--concatenate does not apply to one language; leave it out")
        if asked.pairs_words and len(languages) != 2:
            raise InputError(
                f"--method {asked.method} ties two languages together; give two, not {', '.join(languages)}"
            )
        tied = languages[:1] if self.aligned is None else self.aligned.languages
        if not asked.takes_dictionary and (loose := [code for code in languages if code not in tied]):
            raise InputError(
                f"--method {asked.method} needs aligned text, and there is none in {loose[0]}; "
                "give some, or --dictionary with --method jointlda, muto or pclsa"
            )

    def _digest(self) -> str:
        """Of the text, how it falls into corpora, and the pairs of words."""
        parts = {"corpora": corpus_numbers(self.corpus)} | ({"pairs": self.pairs.weights} if self.pairs else {})
        return content_digest(self.corpus.digest, parts)

    def _dictionary(self, topic_rows: dict[str, np.ndarray], done: Checkpoint) -> sparse.csr_array:
        """The pairs that were given and those that were learned, over the topics' own words."""
        first, second = self.corpus.languages
        weights = done.lexicons[first, second].multiply(done.lexicons[second, first].T).sqrt()
        weights.data[weights.data < _LEAST_LEARNED_PAIR] = 0
        weights = weights + self.pairs.weights if self.pairs else weights
        for rows in reversed(topic_rows.values()):
            weights = move_columns(weights, rows, rows.max() + 1, np.float64).T.tocsr()
        if not weights.nnz:
            raise InputError(f"no {first} word of the topics has a {second} translation; give a --dictionary")
        return weights

    def _fit(self, topic_rows: dict[str, np.ndarray], done: Checkpoint, **data: Any) -> None:
        """The fits that remain, largest first, so that one too large for the machine is refused at once."""
        counts = training_counts(self.topic_text, topic_rows, self.record["concatenate"])
        objective = _OBJECTIVES.get(self.record["method"], "log-likelihood per token")
        for estimator in self.estimators[::-1][done.fits_done :]:
            parameters = estimator.get_params()
            title = f"Fit {done.fits_done + 1} of {len(self.estimators)}, K={parameters['n_components']}"
            with progress_bar(title, "iterations", parameters.get("max_iter")) as bar:
                estimator.fit(counts, monitor=FitMonitor(bar, objective, done), **data)
            done.members[:0] = estimator.samples_
            done.traces[:0] = [estimator.trace_] * len(estimator.samples_)
            done.fits_done += 1
            done.save()

    def _learn_lexicons(self, done: Checkpoint) -> None:
        """The lexicons that remain, in both directions for every two languages."""
        from clir_topics.lexicon.aligned import align, rounds_for  # loading a model must not wait for numba

        corpus = self.corpus
        for first, second in combinations(corpus.languages, 2):
            if (first, second) in done.lexicons:
                continue
            texts = corpus.tokens[first], corpus.tokens[second]
            shape = len(corpus.vocabularies[first]), len(corpus.vocabularies[second])
            with progress_bar(f"Aligning {first} and {second}", "rounds", rounds_for(*texts)) as bar:
                found = align(*texts, shape, corpus.parts, threads=self.threads, monitor=FitMonitor(bar, "", done))
            done.lexicons[first, second], done.lexicons[second, first] = found.forward, found.backward
            done.corpus_weights.append(found.weights.tolist())
            if done.due:
                done.save()


def _weighted_vocabularies(corpus: AlignedCorpus, weights: list[list[float]]) -> dict[str, Vocabulary]:
    """Words counted as the lexicons counted them. A search trusts a word's translations by how often it was seen."""
    if corpus.parts is None or not np.any(weights):
        return corpus.vocabularies
    by_row = np.maximum(np.max(weights, axis=0), _LEAST_CORPUS_WEIGHT)[corpus.parts]
    weighted = {}
    for code, vocabulary in corpus.vocabularies.items():
        counts = corpus.counts(code)
        totals = (np.ceil((by_row @ each).round(6)).astype(np.int64) for each in (counts, counts.sign()))
        weighted[code] = Vocabulary(vocabulary.terms, vocabulary.spellings, *totals)
    return weighted


def _tokens(corpus: AlignedCorpus) -> int:
    return sum(len(side.ids) for side in corpus.tokens.values())
