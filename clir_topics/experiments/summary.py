"""An experiment's tables, and the files that hold them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from statistics import stdev

from clir_topics.evaluation import Comparison, Evaluation
from clir_topics.evaluation.figures import save_figure
from clir_topics.evaluation.metrics import CURVE
from clir_topics.evaluation.table_formats import format_table
from clir_topics.evaluation.tables import Cell, Number, Table, result_tables, score
from clir_topics.experiments.map_by_size import map_figure, map_table, sizes_of
from clir_topics.experiments.scores import Result, Scores
from clir_topics.storage.atomic import atomic_file

SUMMARY_FILES = ("results.csv", "map.md", "map.tex", "map.pdf", "map.png")


def task_tables(
    evaluation: Evaluation, lines: Mapping[str, str], compare: Callable[[Evaluation], Comparison], title: str
) -> list[Table]:
    """The metrics with their significance marks. Runs that `lines` puts on one line are seeds, and are averaged."""
    groups = {line: [run for run in lines if lines[run] == line] for line in lines.values()}
    tables = [replace(table, title=title) for table in result_tables(compare(evaluation.averaged(groups)))]
    metrics, seeds = [metric for metric in evaluation.metrics if metric not in CURVE], max(map(len, groups.values()))
    if not metrics or seeds == 1:
        return tables

    def with_spread(row: list[Cell], runs: list[str]) -> list[Cell]:
        spreads = [f" ± {stdev(evaluation.means[run][m] for run in runs):.4f}" if runs[1:] else "" for m in metrics]
        figures = [cell for cell in row if isinstance(cell, Number)]
        spread = (cell._replace(text=cell.text + text) for cell, text in zip(figures, spreads, strict=True))
        return [*row[: -len(metrics)], *spread]

    rows = list(map(with_spread, tables[0].rows, groups.values()))
    note = f"± is the standard deviation over {seeds} seeds, whose scores are averaged on each topic before a test."
    return [replace(tables[0], rows=rows, note=f"{tables[0].note} {note}"), *tables[1:]]


def paper_tables(scores: Scores) -> list[Table]:
    """Each task's tables and then, if the grid has several K, all tasks' MAP by K."""
    corpora = {run.corpus for run in scores.results}
    several = any(len(sizes_of([run for run in scores.results if run.corpus == corpus])) > 1 for corpus in corpora)
    return scores.tables + ([map_table(scores.results)] if several else [])


def write_summary(scores: Scores, folder: Path) -> None:
    for name, tables, style in (
        ("results.csv", [results_table(scores.results)], "csv"),
        ("map.md", paper_tables(scores), "markdown"),
        ("map.tex", paper_tables(scores), "latex"),
    ):
        with atomic_file(folder / name) as stream:
            stream.write("\n".join(format_table(table, style) for table in tables))
    for name in ("map.pdf", "map.png"):
        save_figure(map_figure(scores.results), folder / name)


def results_table(results: list[Result]) -> Table:
    """A row for each run, with every metric."""
    rows: list[list[Cell]] = [
        [
            *(run.topic_set, run.direction, run.corpus, run.size, run.scorer, Number(str(run.topics))),
            *map(score, run.means.values()),
            *(run.row, run.label, run.fields, "" if run.seed is None else str(run.seed)),
        ]
        for run in results
    ]
    before = ["topic_set", "direction", "corpus", "num_topics", "scorer", "topics"]
    return Table([*before, *results[0].means, "row", "label", "fields", "seed"], rows)
