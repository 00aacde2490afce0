"""From an aligned corpus to a model."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from clir_topics.corpus import AlignedCorpus, Sources, source_pairs
from clir_topics.corpus.alignment import check_counterparts, check_pairs
from clir_topics.errors import InputError
from clir_topics.lucene import AnalyzerSpec
from clir_topics.progress import progress_bar
from clir_topics.resources import thread_count
from clir_topics.storage.atomic import StrPath, beside, check_replaceable, protect_inputs, sole_writer
from clir_topics.training.checkpoint import Checkpoint, discard, refuse_to_discard
from clir_topics.training.defaults import CorpusSize
from clir_topics.training.model import Model, is_model
from clir_topics.training.monitor import FitMonitor
from clir_topics.training.settings import TrainingSettings
from clir_topics.training.topic_words import choose_topic_rows, training_counts

logger = logging.getLogger(__name__)


def train(
    corpus: AlignedCorpus,
    num_topics: int | Sequence[int] | None = None,
    *,
    check_alignment: bool = True,
    threads: int | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> Model:
    """Fit topics and lexicons in memory. `settings` are the fields of `TrainingSettings`."""
    return _Job(corpus, TrainingSettings(num_topics, **settings), threads, scheduler).run(check_alignment)


def train_and_save(
    corpus: AlignedCorpus | Sources,
    output: StrPath,
    *,
    resume: bool = False,
    overwrite: bool = False,
    analyzers: Iterable[AnalyzerSpec] = (),
    line_parallel: bool = False,
    links: Sequence[StrPath] = (),
    encoding: str | None = None,
    check_alignment: bool = True,
    threads: int | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> Model:
    """`train` into the folder `output`, with checkpoints beside it from which `resume` carries on.

    `corpus` may be what `AlignedCorpus.read` takes, and is then read only once the output is known to be free.
    """
    asked = TrainingSettings(**settings)
    checkpoints = beside(output, "checkpoint")
    if not isinstance(corpus, AlignedCorpus):
        protect_inputs(output, [*links, *(path for _, path in source_pairs(corpus))])
    with sole_writer(output):
        check_replaceable(output, overwrite or resume, is_model)
        if not resume:
            refuse_to_discard(checkpoints)
        if not isinstance(corpus, AlignedCorpus):
            corpus = AlignedCorpus.read(
                corpus,
                analyzers=analyzers,
                line_parallel=line_parallel,
                links=links or None,
                encoding=encoding,
            )
        job = _Job(corpus, asked, threads, scheduler)
        if resume and not overwrite and is_model(Path(output)):
            model = Model.load(output)
            if model.settings == job.record:
                logger.info("The run had finished already.")
                return model
        check_replaceable(output, overwrite, is_model)
        model = job.run(check_alignment, checkpoints, resume)
        model.save(output, overwrite)
        discard(checkpoints)
    return model


class _Job:
    """A corpus with every setting decided."""

    def __init__(
        self, corpus: AlignedCorpus, asked: TrainingSettings, threads: int | None, scheduler: str | None
    ) -> None:
        tokens = sum(len(side.ids) for side in corpus.tokens.values())
        size = CorpusSize(len(corpus), tokens // len(corpus.languages))
        self.corpus, self.threads = corpus, thread_count(threads)
        self.settings = asked.resolved(size)
        self.estimators = self.settings.estimators(size)
        where = ("n_jobs", "scheduler")
        fits = [{k: v for k, v in each.get_params().items() if k not in where} for each in self.estimators]
        self.record = self.settings.record() | {
            "fits": fits,
            "corpus": corpus.digest,
            "documents": len(corpus),
        }
        for estimator in self.estimators:
            estimator.set_params(n_jobs=self.threads)
            if scheduler and "scheduler" not in estimator.get_params():
                raise InputError(f"--method {asked.method} does not run on a cluster; leave out --scheduler")
            if scheduler:
                estimator.set_params(scheduler=scheduler)

    def run(self, check_alignment: bool, checkpoints: Path | None = None, resume: bool = False) -> Model:
        from clir_topics.lexicon.aligned import learn_lexicons  # loading a model must not wait for numba

        corpus, record = self.corpus, self.record
        check_counterparts(corpus)
        if check_alignment:
            check_pairs(corpus)
        concatenate = self.settings.concatenate
        topic_rows = choose_topic_rows(
            corpus, record["min_documents"], record["max_document_share"], concatenate
        )
        done = Checkpoint(checkpoints, record)
        if resume:
            done.restore(corpus.languages)
        if done.due:
            done.save(done.state)
        if len(corpus.languages) > 1 and not done.lexicons:
            done.lexicons = learn_lexicons(corpus, threads=self.threads)
        counts = training_counts(corpus, topic_rows, concatenate)
        for estimator in self.estimators[done.fits_done :]:
            if done.due:
                done.save(done.state)
            parameters = estimator.get_params()
            title = f"Fit {done.fits_done + 1} of {len(self.estimators)}, K={parameters['n_components']}"
            with progress_bar(title, "iterations", parameters.get("max_iter")) as bar:
                estimator.fit(counts, monitor=FitMonitor(bar, "log-likelihood per token", done))
            done.members += estimator.samples_
            done.traces += [estimator.trace_] * len(estimator.samples_)
            done.fits_done += 1
        seen = {code: np.setdiff1d(corpus.fingerprints(code), np.uint64(0)) for code in corpus.languages}
        return Model(
            corpus.analyzers,
            corpus.vocabularies,
            topic_rows,
            done.members,
            done.traces,
            done.lexicons,
            seen,
            record,
        )
