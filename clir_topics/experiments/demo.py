"""The demo: English queries on LibreOffice's Dutch help pages, with every setting at its default."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from clir_topics.evaluation import Comparison
from clir_topics.experiments.evaluating import run_eval
from clir_topics.experiments.steps import Step, run_steps
from clir_topics.index import TopicIndex
from clir_topics.retrieval import TopicSearcher, search_topics
from clir_topics.storage.guard import StrPath
from clir_topics.training import train_and_save
from clir_topics.validation import flag

_HERE = Path(__file__).parent
# A wheel carries the checkout's top-level folder inside this package.
_TOPICS_QRELS = (_HERE if (_HERE / "topics_qrels").is_dir() else _HERE.parents[1]) / "topics_qrels"

CORPUS = {language: _HERE / "lohelp" / "train" / f"{language}.jsonl.gz" for language in ("en", "nl")}
DOCUMENTS = _HERE / "lohelp" / "docs" / "nl.jsonl.gz"
TOPICS = {language: _TOPICS_QRELS / f"topics.lohelp.{language}.txt" for language in ("en", "nl")}
QRELS = _TOPICS_QRELS / "qrels.lohelp.txt"
# Those topics have one relevant page as a rule. These have three or more, which a precision-recall curve needs.
SUBJECTS = {language: _TOPICS_QRELS / f"topics.lohelp-subjects.{language}.tsv" for language in ("en", "nl")}
SUBJECTS_QRELS = _TOPICS_QRELS / "qrels.lohelp-subjects.txt"

_METRICS = "map,precision@10,ndcg@20,recall@100"
_RUNS = {  # each run's scorer, and the language of its queries
    "bm25-untranslated": ("bm25", "en"),
    "bm25-same-language": ("bm25", "nl"),
    **{scorer: (scorer, "en") for scorer in ("unigram", "muptm", "muptm-unigram", "psq", "fused")},
}


@dataclass(frozen=True)
class Demo:
    """The scores and the report of each topic set, the plot, and the commands that write the same files."""

    comparison: Comparison
    report: Path
    subjects_comparison: Comparison
    subjects_report: Path
    plot: Path
    commands: list[str]


def run_demo(output: StrPath = "runs/demo") -> Demo:
    """Train, index, search and evaluate under `output`, replacing an earlier demo's files and no others."""
    folder = Path(output)
    model, index, plot = folder / "models" / "en-nl", folder / "indexes" / "nl", folder / "precision-recall.png"
    report, subjects_report = folder / "report.html", folder / "subjects" / "report.html"
    comparisons: list[Comparison] = []
    steps = [
        *_preparing(model, index),
        *_searching(index, TOPICS, QRELS, folder / "runs", {"report": report}, comparisons),
        *_searching(
            index, SUBJECTS, SUBJECTS_QRELS, folder / "subjects", {"report": subjects_report, "plot": plot}, comparisons
        ),
    ]
    run_steps(folder, [step for _, step in steps], force=True)
    return Demo(comparisons[0], report, comparisons[1], subjects_report, plot, [command for command, _ in steps])


def _preparing(model: Path, index: Path) -> Iterator[tuple[str, Step]]:
    """`train` and `index`, each as a command and as the step that does the same."""
    sides = [f"{language}={_shown(path)}" for language, path in CORPUS.items()]
    yield (
        _command("train", "--corpus", *sides, "--output", model, "--overwrite"),
        Step("train", [model], [], {}, lambda _: train_and_save(CORPUS, model, overwrite=True)),
    )
    yield (
        _command("index", "--model", model, "--language", "nl", "--input", DOCUMENTS, "--index", index, "--overwrite"),
        Step("index", [index], [], {}, lambda _: TopicIndex.build(index, model, "nl", DOCUMENTS, overwrite=True)),
    )


def _searching(
    index: Path, topics: dict[str, Path], qrels: Path, folder: Path, files: dict[str, Path], results: list[Comparison]
) -> Iterator[tuple[str, Step]]:
    """A `search` for each run, and then `eval`, which writes `files` and adds to `results`."""

    def search(run: Path, scorer: str, language: str, _: bool) -> None:
        search_topics(TopicSearcher(index, topic_language=language, scorer=scorer), topics[language], run)

    runs = [folder / f"{name}.run" for name in _RUNS]
    for run, (scorer, language) in zip(runs, _RUNS.values(), strict=True):
        words = ["--index", index, "--topics", topics[language], "--topic-language", language]
        yield (
            _command("search", *words, "--scorer", scorer, "--output", run),
            Step("search", [run, Path(f"{run}.json")], [], {}, partial(search, run, scorer, language)),
        )
    options: dict[str, Any] = {
        "metrics": _METRICS,
        **files,
        "index": index,
        "topics": topics["en"],
        "topic_language": "en",
    }
    yield (
        _command("eval", "--qrels", qrels, *runs, *(word for key in options for word in (flag(key), options[key]))),
        Step("eval", [*files.values()], [], {}, lambda _: results.append(run_eval(qrels, runs, **options).comparison)),
    )


def _command(*words: object) -> str:
    return shlex.join(["clir-topics", *(_shown(word) if isinstance(word, Path) else str(word) for word in words)])


def _shown(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
