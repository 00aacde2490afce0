"""From text to a model."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from clir_topics.corpus import AlignedCorpus, Sources, source_pairs
from clir_topics.errors import InputError
from clir_topics.lucene import AnalyzerSpec
from clir_topics.storage.atomic import as_list, sole_writer
from clir_topics.storage.guard import StrPath, beside, check_replaceable, protect_inputs
from clir_topics.training.checkpoint import Checkpoint
from clir_topics.training.job import Job
from clir_topics.training.model import Model, is_model
from clir_topics.training.settings import TrainingSettings
from clir_topics.training.unaligned import read_apart, taken_apart
from clir_topics.validation import checked, flag

logger = logging.getLogger(__name__)


def train(
    corpus: AlignedCorpus,
    num_topics: int | Sequence[int] | None = None,
    *,
    unaligned: bool | AlignedCorpus | Sources = False,
    dictionary: StrPath | Sequence[StrPath] | None = None,
    encoding: str | None = None,
    check_alignment: bool = True,
    threads: int | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> Model:
    """Fit topics and lexicons in memory. `settings` are the fields of `TrainingSettings`.

    `unaligned` is further text that has no counterparts, or True if `corpus` itself has none.
    """
    dictionaries = as_list(dictionary)
    asked = asked_settings({"num_topics": num_topics, **settings}, unaligned is True, dictionaries, scheduler)
    text = _read(corpus, unaligned, [], encoding)
    return Job(*text, asked, dictionaries, encoding, threads, scheduler).run(check_alignment, Checkpoint())


def train_and_save(
    corpus: AlignedCorpus | Sources,
    output: StrPath,
    *,
    unaligned: bool | AlignedCorpus | Sources = False,
    dictionary: StrPath | Sequence[StrPath] | None = None,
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
    dictionaries, checkpoint = as_list(dictionary), Checkpoint(output)
    asked = asked_settings(settings, unaligned is True, dictionaries, scheduler)
    if unaligned is True and links:
        raise InputError("--links does not apply to --unaligned text; leave one of them out")
    files = [source_pairs(each) for each in (corpus, unaligned) if not isinstance(each, AlignedCorpus | bool)]
    for written in (output, beside(output, "checkpoint")):
        protect_inputs(written, [*as_list(links), *dictionaries, *(path for each in files for _, path in each)])
    with sole_writer(output):
        check_replaceable(output, overwrite or resume, is_model)
        if not resume:
            checkpoint.refuse_to_lose_work()
        text = _read(corpus, unaligned, list(analyzers), encoding, line_parallel=line_parallel, links=links or None)
        job = Job(*text, asked, dictionaries, encoding, threads, scheduler)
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


def asked_settings(
    settings: dict[str, Any], all_unaligned: bool, dictionaries: Sequence[StrPath], scheduler: str | None
) -> TrainingSettings:
    """The settings, refused before any text is read if they cannot work."""
    method = settings.get("method") or ("jointlda" if dictionaries or all_unaligned else "gibbs")
    asked = checked(settings | {"method": method}, TrainingSettings, spell=flag)
    asked.check_scheduler(scheduler)
    if dictionaries and not asked.takes_dictionary:
        raise InputError(f"--dictionary does not apply to --method {method}; use jointlda, muto or pclsa")
    if all_unaligned and not asked.takes_dictionary:
        raise InputError(f"--unaligned does not apply to --method {method}; use jointlda, muto or pclsa")
    if all_unaligned and not dictionaries and method != "muto":
        raise InputError(
            "nothing ties --unaligned text together; give --dictionary, or --method muto to go by spelling"
        )
    return asked


def _read(
    corpus: AlignedCorpus | Sources,
    unaligned: bool | AlignedCorpus | Sources,
    analyzers: list[AnalyzerSpec],
    encoding: str | None,
    **alignment: Any,
) -> tuple[AlignedCorpus | None, list[AlignedCorpus]]:
    """The aligned text, and each unaligned one."""
    if unaligned is True:
        if isinstance(corpus, AlignedCorpus):
            return None, taken_apart(corpus)
        return None, read_apart(corpus, analyzers, encoding=encoding, **alignment)
    if not isinstance(corpus, AlignedCorpus):
        corpus = AlignedCorpus.read(corpus, analyzers=analyzers, encoding=encoding, **alignment)
    if isinstance(unaligned, AlignedCorpus):
        return corpus, taken_apart(unaligned)
    return corpus, read_apart(unaligned or (), [*analyzers, *corpus.analyzers.values()], encoding=encoding)
