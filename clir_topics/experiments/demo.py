"""The demo: English queries on LibreOffice's Dutch help pages, with every setting at its default."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from clir_topics.evaluation import Comparison, compare, evaluate
from clir_topics.evaluation.report import write_plot, write_report
from clir_topics.experiments.steps import Step, run_steps
from clir_topics.formats import read_topics
from clir_topics.index import TopicIndex
from clir_topics.retrieval import TopicSearcher, search_topics
from clir_topics.storage.atomic import StrPath
from clir_topics.training import train_and_save

_HERE = Path(__file__).parent
# A wheel carries the checkout's top-level folder inside this package.
_TOPICS_QRELS = (_HERE if (_HERE / "topics_qrels").is_dir() else _HERE.parents[1]) / "topics_qrels"

CORPUS = {language: _HERE / "lohelp" / "train" / f"{language}.jsonl.gz" for language in ("en", "nl")}
DOCUMENTS = _HERE / "lohelp" / "docs" / "nl.jsonl.gz"
TOPICS = {language: _TOPICS_QRELS / f"topics.lohelp.{language}.txt" for language in ("en", "nl")}
QRELS = _TOPICS_QRELS / "qrels.lohelp.txt"

_METRICS = "map,precision@10,ndcg@20,recall@100"
_RUNS = {  # each run's scorer, and the language of its queries
    "bm25-untranslated": ("bm25", "en"),
    "bm25-same-language": ("bm25", "nl"),
    **{scorer: (scorer, "en") for scorer in ("unigram", "muptm", "muptm-unigram", "psq", "fused")},
}


@dataclass(frozen=True)
class Demo:
    """The scores, the plot and the report, and the commands that write the same files."""

    comparison: Comparison
    plot: Path
    report: Path
    commands: list[str]


def run_demo(output: StrPath = "runs/demo") -> Demo:
    """Train, index, search and evaluate under `output`, replacing an earlier demo's files and no others."""
    folder = Path(output)
    runs = [folder / "runs" / f"{name}.run" for name in _RUNS]
    plot, report = folder / "precision-recall.png", folder / "report.html"
    comparison = cache(lambda: compare(evaluate(QRELS, runs, _METRICS)))

    def draw(_: bool) -> None:
        write_plot(comparison().evaluation, plot)
        write_report(comparison(), report, read_topics(TOPICS["en"], language="en"))

    evaluating = _command(
        "eval", "--qrels", QRELS, *runs, "--metrics", _METRICS, "--plot", plot, "--report", report,
        "--topics", TOPICS["en"], "--topic-language", "en",
    )  # fmt: skip
    steps = dict(_steps(folder, runs)) | {evaluating: Step("eval", [report, plot], [], {}, draw)}
    run_steps(folder, list(steps.values()), force=True)
    return Demo(comparison(), plot, report, list(steps))


def _steps(folder: Path, runs: list[Path]) -> Iterator[tuple[str, Step]]:
    """Each command up to `eval`, with the step that does the same."""
    model, index = folder / "models" / "en-nl", folder / "indexes" / "nl"

    def train(_: bool) -> None:
        train_and_save(CORPUS, model, overwrite=True)

    def build(_: bool) -> None:
        TopicIndex.build(index, model, "nl", DOCUMENTS, overwrite=True)

    def search(run: Path, scorer: str, language: str, _: bool) -> None:
        search_topics(TopicSearcher(index, topic_language=language, scorer=scorer), TOPICS[language], run)

    sides = [f"{language}={_shown(path)}" for language, path in CORPUS.items()]
    yield (
        _command("train", "--corpus", *sides, "--output", model, "--overwrite"),
        Step("train", [model], [], {}, train),
    )
    yield (
        _command("index", "--model", model, "--language", "nl", "--input", DOCUMENTS, "--index", index, "--overwrite"),
        Step("index", [index], [], {}, build),
    )
    for run, (scorer, language) in zip(runs, _RUNS.values(), strict=True):
        options = ["--index", index, "--topics", TOPICS[language], "--topic-language", language]
        yield (
            _command("search", *options, "--scorer", scorer, "--output", run),
            Step("search", [run, Path(f"{run}.json")], [], {}, partial(search, run, scorer, language)),
        )


def _command(*words: object) -> str:
    return shlex.join(["clir-topics", *(_shown(word) if isinstance(word, Path) else str(word) for word in words)])


def _shown(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
