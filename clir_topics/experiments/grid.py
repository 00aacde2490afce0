"""An experiment as steps: train, index, search and eval over the grid, then the tables and the plot."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from clir_topics.errors import InputError
from clir_topics.evaluation import compare, evaluate
from clir_topics.evaluation.report import write_plot, write_report
from clir_topics.experiments.experiment_file import Collection, Experiment, Scorer, Task, read_experiment
from clir_topics.experiments.steps import Step, run_steps
from clir_topics.experiments.summary import SUMMARY_FILES, Result, write_summary
from clir_topics.experiments.toml_section import suggest
from clir_topics.formats import read_topics
from clir_topics.index import TopicIndex
from clir_topics.retrieval import TopicSearcher, search_topics
from clir_topics.storage.atomic import StrPath, atomic_file, beside
from clir_topics.training import Model, train_and_save


@dataclass(frozen=True)
class Outcome:
    """Where an experiment's files are, the steps that were out of date, and each run's means."""

    folder: Path
    steps: list[str]
    results: list[Result]


def run_experiment(path: StrPath, *, dry_run: bool = False, threads: int | None = None) -> Outcome:
    """Bring the experiment in a TOML file up to date. A dry run only checks it and names the steps."""
    experiment = read_experiment(path)
    grid = _Grid(experiment, threads)
    steps = run_steps(experiment.output, list(grid.steps()), dry_run=dry_run)
    return Outcome(experiment.output, steps, [] if dry_run else grid.results())


class _Fit(NamedTuple):
    corpus: str
    size: tuple[int, ...]

    def __str__(self) -> str:
        return f"{self.corpus}.k{'+'.join(map(str, self.size))}" if self.size else self.corpus


class _Grid:
    def __init__(self, experiment: Experiment, threads: int | None) -> None:
        self._experiment, self._threads = experiment, threads
        self._fits = [_Fit(corpus, size) for corpus in experiment.corpora for size in experiment.sizes]
        # Each task has the same runs. Lucene's scorers use no model, so each has one.
        self._runs: dict[str, tuple[_Fit | None, Scorer]] = {}
        for scorer in experiment.scorers:
            name = scorer.settings.scorer
            if not scorer.settings.preset.sources.weights:
                self._runs[name] = (None, scorer)
            else:
                self._runs |= {f"{fit}.{name}": (fit, scorer) for fit in self._fits}
        baseline = experiment.comparison.get("baseline")
        if baseline is not None and baseline not in self._runs:
            message = f"eval.baseline: there is no run {baseline!r}; {suggest(baseline, self._runs)}"
            raise InputError(message, experiment.file)

    def steps(self) -> Iterator[Step]:
        tasks, folder = self._experiment.tasks, self._experiment.output
        yield from map(self._train, self._fits)
        for collection in dict.fromkeys(task.collection for task in tasks):
            if not collection.lucene:
                yield self._index_text(collection)
            yield from (self._index_topics(collection, fit) for fit in self._fits)
        for task in tasks:
            yield from (self._search(task, run) for run in self._runs)
            yield self._evaluate(task)
        outputs = [folder / name for name in SUMMARY_FILES]
        scores = [self._folder(task) / "scores.json" for task in tasks]
        settings = {"tasks": [(task.topic_set, task.direction) for task in tasks]}
        yield Step("summarise", outputs, scores, settings, lambda _: write_summary(self.results(), folder))

    def results(self) -> list[Result]:
        return [
            Result(task.topic_set, task.direction, **row | {"num_topics": tuple(row["num_topics"])})
            for task in self._experiment.tasks
            for row in json.loads((self._folder(task) / "scores.json").read_bytes())
        ]

    def _train(self, fit: _Fit) -> Step:
        experiment, model = self._experiment, self._model(fit)
        corpus, analyzers = experiment.corpora[fit.corpus], list(experiment.analyzers.values())
        options: dict[str, Any] = (
            experiment.training | corpus.options | {"num_topics": fit.size, "analyzers": analyzers}
        )

        def train(resume: bool) -> None:
            train_and_save(
                corpus.sources, model, links=corpus.links, resume=resume, overwrite=True,
                threads=self._threads, **options,
            )  # fmt: skip

        return Step("train", [model], [*(path for _, path in corpus.sources), *corpus.links], options, train)

    def _index_text(self, collection: Collection) -> Step:
        """The Lucene index, which all models share. It is the same whichever model is given to build it."""
        lucene = self._lucene(collection)

        def index(resume: bool) -> None:
            spare = beside(lucene, "spare")
            TopicIndex.build(
                lucene, self._model(self._fits[0]), collection.language, collection.documents,
                topic_index=spare, encoding=collection.encoding, resume=resume, overwrite=True,
                threads=self._threads,
            )  # fmt: skip
            shutil.rmtree(spare)

        settings = {"analyzer": self._experiment.analyzers[collection.language], "encoding": collection.encoding}
        return Step("index", [lucene], collection.documents, settings, index)

    def _index_topics(self, collection: Collection, fit: _Fit) -> Step:
        lucene, model, output = self._lucene(collection), self._model(fit), self._topic_index(collection, fit)

        def infer(resume: bool) -> None:
            TopicIndex.build(
                lucene, model, collection.language, topic_index=output,
                analyzer=self._experiment.analyzers[collection.language], resume=resume, overwrite=True,
                threads=self._threads,
            )  # fmt: skip

        return Step("index", [output], [lucene, model], {}, infer)

    def _search(self, task: Task, name: str) -> Step:
        experiment, (fit, scorer) = self._experiment, self._runs[name]
        lucene, run = self._lucene(task.collection), self._folder(task) / f"{name}.run"
        topic_index = self._topic_index(task.collection, fit or self._fits[0])
        dictionary = task.dictionary if scorer.settings.dictionary else None
        options: dict[str, Any] = task.reading | {"hits": experiment.hits, "run_tag": name}

        def search(_: bool) -> None:
            searcher = TopicSearcher(
                lucene, task.topic_language, topic_index=topic_index, dictionary=dictionary, **scorer.asked
            )
            search_topics(searcher, task.topics, run, threads=self._threads, **options)

        inputs = [lucene, task.topics, *filter(None, [topic_index if fit else None, dictionary])]
        settings = scorer.settings.as_dict() | options | {"asked": sorted(scorer.asked)}
        return Step("search", [run, Path(f"{run}.json")], inputs, settings, search)

    def _evaluate(self, task: Task) -> Step:
        experiment, folder = self._experiment, self._folder(task)
        runs = {name: folder / f"{name}.run" for name in self._runs}
        report, plot, scores = (folder / name for name in ("report.html", "precision-recall.pdf", "scores.json"))

        def score(_: bool) -> None:
            queries = read_topics(task.topics, language=task.topic_language, **task.reading)
            # An empty file is no mistake here: across scripts, an untranslated query matches nothing.
            nothing = dict.fromkeys(queries, ())
            found = {name: run if run.stat().st_size else nothing for name, run in runs.items()}
            evaluation = evaluate(task.qrels, found, **experiment.evaluation)
            write_report(compare(evaluation, **experiment.comparison), report, queries)
            write_plot(evaluation, plot)
            rows = [
                {
                    "corpus": fit.corpus if fit else "",
                    "num_topics": self._size(fit) if fit else [],
                    "scorer": scorer.settings.scorer,
                    "topics": len(evaluation.topics),
                    "means": evaluation.means[name],
                }
                for name, (fit, scorer) in self._runs.items()
            ]
            with atomic_file(scores) as stream:
                json.dump(rows, stream, indent=1)

        settings = experiment.evaluation | experiment.comparison | {"runs": list(runs)}
        return Step("eval", [report, plot, scores], [task.qrels, task.topics, *runs.values()], settings, score)

    def _size(self, fit: _Fit) -> list[int]:
        """K as asked for, or else as training chose it."""
        return list(fit.size or Model.load(self._model(fit)).settings["num_topics"])

    def _model(self, fit: _Fit) -> Path:
        return self._experiment.output / "models" / str(fit)

    def _lucene(self, collection: Collection) -> Path:
        return collection.lucene or self._experiment.output / "indexes" / collection.name / "lucene"

    def _topic_index(self, collection: Collection, fit: _Fit) -> Path:
        return self._experiment.output / "indexes" / collection.name / f"topics.{fit}"

    def _folder(self, task: Task) -> Path:
        return self._experiment.output / "runs" / f"{task.topic_set}.{task.direction.replace('->', '-')}"
