"""An experiment as steps: train, index, search and eval over the grid, then the tables and the plot."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from clir_topics.evaluation.fusion import fuse
from clir_topics.evaluation.metrics import parse_metrics
from clir_topics.evaluation.report import write_plot, write_report
from clir_topics.evaluation.tables import Table
from clir_topics.experiments.evaluating import compare_as, evaluate_as
from clir_topics.experiments.insight import gather_insight
from clir_topics.experiments.materials import Collection, Task
from clir_topics.experiments.plan import Experiment, read_experiment
from clir_topics.experiments.rows import Entry, Fit, Fusion, Search
from clir_topics.experiments.scores import Result, Scores
from clir_topics.experiments.steps import Step, run_steps
from clir_topics.experiments.summary import SUMMARY_FILES, paper_tables, task_tables, write_summary
from clir_topics.formats import read_qrels
from clir_topics.index import TopicIndex
from clir_topics.retrieval import TopicSearcher, search_topics
from clir_topics.storage.atomic import as_list
from clir_topics.storage.guard import StrPath
from clir_topics.training import Model, train_and_save

_USUAL_METRICS = ["map", "precision@10", "ndcg@20", "recall@1000"]


@dataclass(frozen=True)
class Outcome:
    """Where an experiment's files are, the steps that were out of date, each run's means, and the tables."""

    folder: Path
    steps: list[str]
    results: list[Result]
    tables: list[Table]


def run_experiment(path: StrPath, *, dry_run: bool = False, threads: int | None = None) -> Outcome:
    """Bring the experiment in a TOML file up to date. A dry run only checks it and names the steps."""
    experiment = read_experiment(path)
    grid = _Grid(experiment, threads)
    steps = run_steps(experiment.output, list(grid.steps()), dry_run=dry_run)
    if dry_run:
        return Outcome(experiment.output, steps, [], [])
    scores = grid.scores()
    return Outcome(experiment.output, steps, scores.results, paper_tables(scores))


class _Grid:
    def __init__(self, experiment: Experiment, threads: int | None) -> None:
        self._experiment, self._threads = experiment, threads

    def steps(self) -> Iterator[Step]:
        tasks, folder = self._experiment.tasks, self._experiment.output
        searched = [
            (task.collection, entry.fit) for task in tasks for entry in tasks[task] if isinstance(entry.source, Search)
        ]
        if self._experiment.evaluation.show_documents:
            searched += [(task.collection, None) for task in tasks if not task.collection.lucene]
        yield from map(self._train, dict.fromkeys(fit for _, fit in searched if fit))
        for collection in dict.fromkeys(collection for collection, _ in searched):
            fits = [fit for own, fit in searched if own == collection]
            for fit in dict.fromkeys(fits if collection.lucene else [None, *fits]):
                yield self._index(collection, fit)
        for task, entries in tasks.items():
            for entry in entries:
                if isinstance(entry.source, Search):
                    yield self._search(task, entry, entry.source)
                elif isinstance(entry.source, Fusion):
                    yield self._fuse(task, entry, entry.source)
            yield self._evaluate(task)
        outputs, inputs = [folder / name for name in SUMMARY_FILES], list(map(self._scores_file, tasks))
        yield Step("summarise", outputs, inputs, {}, lambda _: write_summary(self.scores(), folder))

    def scores(self) -> Scores:
        return Scores.read(map(self._scores_file, self._experiment.tasks))

    def _train(self, fit: Fit) -> Step:
        experiment, model = self._experiment, self._model(fit)
        corpus, analyzers = experiment.corpora[fit.corpus], [experiment.analyzers[c] for c in experiment.languages]
        options: dict[str, Any] = corpus.training | corpus.reading | {"analyzers": analyzers}
        options |= {"num_topics": list(fit.size) or None} | ({} if fit.seed is None else {"seed": fit.seed})

        def train(resume: bool) -> None:
            train_and_save(
                corpus.sources, model, unaligned=corpus.unaligned, links=corpus.links, dictionary=corpus.dictionary,
                resume=resume, overwrite=True, threads=self._threads, **options,
            )  # fmt: skip

        roles = {"languages": [code for code, _ in corpus.sources], "unaligned": corpus.unaligned is True}
        return Step("train", [model], corpus.files, options | roles, train)

    def _index(self, collection: Collection, fit: Fit | None) -> Step:
        """An auxiliary index. The one without a model comes with the Lucene index, which all the others share."""
        lucene, output, model = self._lucene(collection), self._auxiliary(collection, fit), fit and self._model(fit)
        documents = () if fit else collection.documents
        options: dict[str, Any] = {"analyzer": self._experiment.analyzers[collection.language]}
        options |= {"encoding": collection.encoding} if documents else {}

        def index(resume: bool) -> None:
            TopicIndex.build(
                lucene, model, collection.language, documents, topic_index=output, resume=resume, overwrite=True,
                threads=self._threads, **options,
            )  # fmt: skip

        if documents:
            return Step("index", [lucene, output], documents, options, index)
        return Step("index", [output], [lucene, *filter(None, [model])], options, index)

    def _search(self, task: Task, entry: Entry, search: Search) -> Step:
        lucene, auxiliary = self._lucene(task.collection), self._auxiliary(task.collection, entry.fit)
        run = self._run(task, entry)
        options: dict[str, Any] = (
            search.reading | search.translations | {"hits": self._experiment.hits, "run_tag": entry.name}
        )

        def write(_: bool) -> None:
            searcher = TopicSearcher(lucene, search.topic_language, topic_index=auxiliary, **search.options)
            search_topics(searcher, search.topics, run, threads=self._threads, **options)

        files = ("dictionary", "settings", "translated_topics")  # these count by their content, as inputs
        given = search.options | options | {"topic_language": search.topic_language}
        inputs = [lucene, auxiliary, search.topics, *(path for key in files for path in as_list(given.get(key)))]
        settings = {key: len(as_list(value)) if key in files else value for key, value in given.items()}
        return Step("search", [run, Path(f"{run}.json")], inputs, settings, write)

    def _fuse(self, task: Task, entry: Entry, fusion: Fusion) -> Step:
        runs = {other.name: self._run(task, other) for other in self._experiment.tasks[task]}
        run, parts = runs[entry.name], [runs[name] for name in fusion.parts]
        settings: dict[str, Any] = {"hits": self._experiment.hits, "run_tag": entry.name} | fusion.settings
        return Step("fuse", [run, Path(f"{run}.json")], parts, settings, lambda _: fuse(parts, run, **settings))

    def _evaluate(self, task: Task) -> Step:
        experiment, asked = self._experiment, self._experiment.evaluation
        metrics = parse_metrics(asked.metrics or _USUAL_METRICS)
        entries = {_seeded_label(entry): entry for entry in experiment.tasks[task]}
        runs = {label: self._run(task, entry) for label, entry in entries.items()}
        lines = {label: entry.label for label, entry in entries.items()}
        report, plot = (self._folder(task) / name for name in ("report.html", "precision-recall.pdf"))
        title = f"Topic set {task.topic_set}, {task.direction.replace('->', ' → ')}."

        def score(_: bool) -> None:
            # An empty file is no mistake here: across scripts, an untranslated query matches nothing.
            nothing = dict.fromkeys(read_qrels(task.qrels), ())
            found = {label: nothing if run.is_file() and not run.stat().st_size else run for label, run in runs.items()}
            evaluation = evaluate_as(replace(asked, metrics=["map", *metrics]), task.qrels, found)
            results = [
                self._result(task, entry, len(evaluation.topics), evaluation.means[label])
                for label, entry in entries.items()
            ]
            evaluation = evaluation.only(metrics)
            baseline = next((label for label in runs if lines[label] == experiment.baseline), None)
            insight = gather_insight(runs, [self._lucene(task.collection)] if asked.show_documents else [])
            write_report(compare_as(asked, evaluation, baseline), report, insight=insight)
            write_plot(evaluation, plot)
            tables = task_tables(evaluation, lines, lambda each: compare_as(asked, each, experiment.baseline), title)
            Scores(results, tables).write(self._scores_file(task))

        sidecars = [Path(f"{runs[label]}.json") for label in runs if isinstance(entries[label].source, Search)]
        inputs = [task.qrels, *runs.values(), *sidecars]
        rows = [(label, entry.row, entry.row_label, entry.fit, entry.fields) for label, entry in entries.items()]
        settings = asdict(asked) | {"title": title, "rows": rows}
        return Step("eval", [report, plot, self._scores_file(task)], inputs, settings, score)

    def _result(self, task: Task, entry: Entry, topics: int, means: dict[str, float]) -> Result:
        fit, search = entry.fit, entry.source if isinstance(entry.source, Search) else None
        return Result(
            topic_set=task.topic_set,
            direction=task.direction,
            corpus=fit.corpus if fit else "",
            num_topics=tuple(fit.size or Model.load(self._model(fit)).settings["num_topics"] or ()) if fit else (),
            scorer=search.settings.scorer if search else "",
            topics=topics,
            means=means,
            row=entry.row,
            label=entry.row_label,
            fields=entry.fields or (search and search.reading["fields"]) or "",
            seed=fit.seed if fit else None,
        )

    def _model(self, fit: Fit) -> Path:
        return self._experiment.output / "models" / str(fit)

    def _lucene(self, collection: Collection) -> Path:
        return collection.lucene or self._experiment.output / "indexes" / collection.name / "lucene"

    def _auxiliary(self, collection: Collection, fit: Fit | None) -> Path:
        return self._experiment.output / "indexes" / collection.name / (f"topics.{fit}" if fit else "terms")

    def _folder(self, task: Task) -> Path:
        return self._experiment.output / "runs" / f"{task.topic_set}.{task.direction.replace('->', '-')}"

    def _run(self, task: Task, entry: Entry) -> Path:
        if isinstance(entry.source, Search | Fusion):
            return self._folder(task) / f"{entry.name}.run"
        return Path(entry.source)

    def _scores_file(self, task: Task) -> Path:
        return self._folder(task) / "scores.json"


def _seeded_label(entry: Entry) -> str:
    return entry.label + (f", seed {entry.fit.seed}" if entry.fit and entry.fit.seed is not None else "")
