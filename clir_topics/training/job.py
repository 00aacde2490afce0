"""A corpus with every setting decided, and the steps that make a model of it."""

from typing import Any

import numpy as np

from clir_topics.corpus import AlignedCorpus
from clir_topics.corpus.alignment import check_counterparts, check_pairs
from clir_topics.errors import InputError
from clir_topics.progress import progress_bar
from clir_topics.resources import thread_count
from clir_topics.training.checkpoint import Checkpoint
from clir_topics.training.defaults import CorpusSize
from clir_topics.training.memory import check_memory
from clir_topics.training.model import Model
from clir_topics.training.monitor import FitMonitor
from clir_topics.training.settings import TrainingSettings
from clir_topics.training.topic_words import choose_topic_rows, training_counts

_OBJECTIVES = {"variational": "bound per token", "lsa": "share of variance"}


class Job:
    """`record` holds all that decides the model's bytes, and nothing that does not, such as threads."""

    def __init__(
        self, corpus: AlignedCorpus, asked: TrainingSettings, threads: int | None, scheduler: str | None
    ) -> None:
        if asked.concatenate and len(corpus.languages) == 1:
            raise InputError("--concatenate does not apply to one language; leave it out")
        tokens = sum(len(side.ids) for side in corpus.tokens.values())
        size = CorpusSize(len(corpus), tokens // len(corpus.languages))
        settings = asked.resolved(size)
        self.corpus, self.threads, self.estimators = corpus, thread_count(threads), settings.estimators(size)
        self.record: dict[str, Any] = settings.record() | {
            "fits": [estimator.get_params() for estimator in self.estimators],
            "corpus": corpus.digest,
            "documents": len(corpus),
        }
        for estimator in self.estimators:
            estimator.set_params(n_jobs=self.threads)
            if scheduler:
                estimator.set_params(scheduler=scheduler)

    def run(self, check_alignment: bool, checkpoint: Checkpoint, resume: bool = False) -> Model:
        from clir_topics.lexicon.aligned import learn_lexicons  # loading a model must not wait for numba

        corpus, record = self.corpus, self.record
        check_counterparts(corpus)
        if check_alignment:
            check_pairs(corpus)
        check_memory(corpus, record["num_topics"], record["chains"] * (record["samples"] or 1))
        topic_rows = choose_topic_rows(
            corpus, record["min_documents"], record["max_document_share"], record["concatenate"]
        )
        checkpoint.begin(record, resume)
        self._fit(topic_rows, checkpoint)
        return Model(
            analyzers=corpus.analyzers,
            vocabularies=corpus.vocabularies,
            topic_rows=topic_rows,
            members=checkpoint.members,
            traces=checkpoint.traces,
            lexicons=learn_lexicons(corpus, threads=self.threads),
            fingerprints={code: np.unique(corpus.fingerprints(code)) for code in corpus.languages},
            settings=record,
        )

    def _fit(self, topic_rows: dict[str, np.ndarray], done: Checkpoint) -> None:
        """The fits that remain, largest first, so that one too large for the machine is refused at once."""
        counts = training_counts(self.corpus, topic_rows, self.record["concatenate"])
        objective = _OBJECTIVES.get(self.record["method"], "log-likelihood per token")
        for estimator in self.estimators[::-1][done.fits_done :]:
            parameters = estimator.get_params()
            title = f"Fit {done.fits_done + 1} of {len(self.estimators)}, K={parameters['n_components']}"
            with progress_bar(title, "iterations", parameters.get("max_iter")) as bar:
                estimator.fit(counts, monitor=FitMonitor(bar, objective, done))
            done.members[:0] = estimator.samples_
            done.traces[:0] = [estimator.trace_] * len(estimator.samples_)
            done.fits_done += 1
            done.save()
