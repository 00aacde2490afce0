"""From an aligned corpus to a model."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from clir_topics.corpus import AlignedCorpus, Sources, source_pairs
from clir_topics.lucene import AnalyzerSpec
from clir_topics.storage.atomic import StrPath, check_replaceable, protect_inputs, sole_writer
from clir_topics.training.checkpoint import Checkpoint
from clir_topics.training.job import Job
from clir_topics.training.model import Model, is_model
from clir_topics.training.settings import TrainingSettings
from clir_topics.validation import checked, flag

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
    job = Job(corpus, _asked({"num_topics": num_topics, **settings}, scheduler), threads, scheduler)
    return job.run(check_alignment, Checkpoint())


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

    `corpus` may be what `AlignedCorpus.read` takes, and is then read once the output is known to be free.
    """
    asked, checkpoint = _asked(settings, scheduler), Checkpoint(output)
    if not isinstance(corpus, AlignedCorpus):
        protect_inputs(output, [*links, *(path for _, path in source_pairs(corpus))])
    with sole_writer(output):
        check_replaceable(output, overwrite or resume, is_model)
        if not resume:
            checkpoint.refuse_to_lose_work()
        if not isinstance(corpus, AlignedCorpus):
            corpus = AlignedCorpus.read(
                corpus, analyzers=analyzers, line_parallel=line_parallel, links=links or None, encoding=encoding
            )
        job = Job(corpus, asked, threads, scheduler)
        if resume and not overwrite and is_model(Path(output)):
            model = Model.load(output)
            if model.settings == job.record:
                logger.info("The run had finished already.")
                return model
        check_replaceable(output, overwrite, is_model)
        model = job.run(check_alignment, checkpoint, resume)
        model.save(output, overwrite)
        checkpoint.discard()
    return model


def _asked(settings: dict[str, Any], scheduler: str | None) -> TrainingSettings:
    asked = checked(settings, TrainingSettings, spell=flag)
    asked.check_scheduler(scheduler)
    return asked
