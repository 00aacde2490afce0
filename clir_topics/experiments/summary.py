"""An experiment's results as tables, and the plot of MAP against K."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import cycle, product
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple

import msgspec
import orjson
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from clir_topics.evaluation import Comparison, Evaluation
from clir_topics.evaluation.figures import LINE_STYLES, add_legend, new_figure, save_figure, series_style
from clir_topics.evaluation.metrics import CURVE
from clir_topics.evaluation.table_formats import format_table
from clir_topics.evaluation.tables import Cell, Table, result_tables, score
from clir_topics.evaluation.tables import Figure as Number
from clir_topics.storage.atomic import atomic_file

SUMMARY_FILES = ("results.csv", "map.md", "map.tex", "map.pdf", "map.png")


class Result(NamedTuple):
    """One run's means. A row without a model has no corpus, K or seed; one that was not searched for has no scorer."""

    topic_set: str
    direction: str
    corpus: str
    num_topics: tuple[int, ...]
    scorer: str
    topics: int
    means: dict[str, float]
    row: str
    label: str
    fields: str
    seed: int | None

    @property
    def size(self) -> str:
        return "+".join(map(str, self.num_topics))


@dataclass(frozen=True)
class Scores:
    """What is kept of one task's evaluation, or of all, so that a summary needs no run to be read again."""

    results: list[Result]
    tables: list[Table]

    def write(self, path: Path) -> None:
        with atomic_file(path, binary=True) as stream:
            stream.write(orjson.dumps(msgspec.to_builtins(self)))

    @classmethod
    def read(cls, paths: Iterable[Path]) -> "Scores":
        parts = [msgspec.convert(orjson.loads(path.read_bytes()), cls) for path in paths]
        return cls([each for part in parts for each in part.results], [each for part in parts for each in part.tables])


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
    several = any(len(_sizes([r for r in scores.results if r.corpus == own.corpus])) > 1 for own in scores.results)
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
            *(r.topic_set, r.direction, r.corpus, r.size, r.scorer, Number(str(r.topics))),
            *map(score, r.means.values()),
            *(r.row, r.label, r.fields, "" if r.seed is None else str(r.seed)),
        ]
        for r in results
    ]
    before = ["topic_set", "direction", "corpus", "num_topics", "scorer", "topics"]
    return Table([*before, *results[0].means, "row", "label", "fields", "seed"], rows)


def map_table(results: list[Result]) -> Table:
    """MAP, with a column for each K. A row without a model has the same figure under each."""
    results, sizes = _by_size(results), _sizes(results)
    lines: dict[tuple[str, ...], dict[str, Cell]] = defaultdict(dict)
    for r in results:
        line = lines[r.topic_set, r.direction.replace("->", " → "), str(r.topics), r.corpus, r.row]
        line.update(dict.fromkeys([r.size] if r.size else sizes, score(r.means["map"])))
    return Table(
        ["Topic set", "Direction", "Topics", "Corpus", "Row", *(f"K={size}" for size in sizes)],
        [[*names, *(line.get(size, "") for size in sizes)] for names, line in lines.items()],
        "Mean average precision by number of topics, K.",
    )


def map_figure(results: list[Result]) -> Figure:
    """A panel for each direction and topic set. A line's colour is its row, and its dashes its corpus."""
    results = _by_size(results)
    directions, topic_sets = _distinct(r.direction for r in results), _distinct(r.topic_set for r in results)
    rows, corpora = _distinct(r.row for r in results), _distinct(r.corpus for r in results if r.corpus)
    dashes = dict(zip(corpora, cycle(LINE_STYLES)))
    styles = {
        (r.row, r.corpus): series_style(rows.index(r.row)) | {"linestyle": dashes.get(r.corpus, "-")} for r in results
    }
    with new_figure(1.2 + 3.2 * len(topic_sets), 0.4 + 3 * len(directions)) as figure:
        panels = figure.subplots(len(directions), len(topic_sets), sharey=True, squeeze=False)
        for axes, (direction, topic_set) in zip(panels.flat, product(directions, topic_sets), strict=True):
            _draw_panel(axes, [r for r in results if (r.direction, r.topic_set) == (direction, topic_set)], styles)
            axes.set(
                title=f"{topic_set}, {direction.replace('->', ' → ')}", xlabel="Number of topics, K" if corpora else ""
            )
            axes.set_ylabel("MAP" if topic_set == topic_sets[0] else "")
        panels[0, 0].set_ylim(0, 1.08 * max(r.means["map"] for r in results) or 1)
        labels = [f"{row}, {corpus}" if corpus and len(corpora) > 1 else row for row, corpus in styles]
        add_legend(figure, panels[0, 0], labels)
    return figure


def _by_size(results: list[Result]) -> list[Result]:
    """MAP averaged over the seeds, and each row under its label, with its fields if it has several choices of them."""
    groups: dict[tuple[Any, ...], list[Result]] = defaultdict(list)
    choices: dict[str, set[str]] = defaultdict(set)
    for r in results:
        groups[r.topic_set, r.direction, r.row, r.corpus, r.size, r.fields].append(r)
        choices[r.row].add(r.fields)
    return [
        r._replace(
            row=f"{r.label} ({r.fields})" if len(choices[r.row]) > 1 else r.label,
            means={"map": fmean(each.means["map"] for each in (r, *others))},
        )
        for r, *others in groups.values()
    ]


def _draw_panel(axes: Axes, results: list[Result], styles: dict[tuple[str, str], dict[str, Any]]) -> None:
    sizes = _sizes(results)
    to_scale = all(size.isdigit() for size in sizes)  # a model with several K has no place on a scale
    places = {size: int(size) if to_scale else position for position, size in enumerate(sizes)}
    for line, style in styles.items():
        points = {r.size: r.means["map"] for r in results if (r.row, r.corpus) == line}
        if "" in points:
            axes.axhline(points[""], **style).set_marker("")
        else:
            axes.plot(*zip(*sorted((places[size], mean) for size, mean in points.items()), strict=True), **style)
    if to_scale:
        axes.set_xscale("log")
        axes.minorticks_off()
    axes.set_xticks(list(places.values()), [size.replace("+", "\n+") for size in sizes])


def _sizes(results: list[Result]) -> list[str]:
    by_size = sorted(results, key=lambda r: (len(r.num_topics), r.num_topics))
    return _distinct(r.size for r in by_size if r.size) or [""]


def _distinct(values: Iterable[Any]) -> list[Any]:
    return list(dict.fromkeys(values))
