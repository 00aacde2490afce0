"""An experiment's results as tables, and the plot of MAP against K."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import cycle, product
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from clir_topics.evaluation.figures import LINE_STYLES, add_legend, new_figure, save_figure, series_style
from clir_topics.evaluation.table_formats import format_table
from clir_topics.evaluation.tables import Cell, Table, score
from clir_topics.evaluation.tables import Figure as Number
from clir_topics.storage.atomic import atomic_file

SUMMARY_FILES = ("results.csv", "map.md", "map.tex", "map.pdf", "map.png")


class Result(NamedTuple):
    """One run's means. Lucene's scorers use no model, so they have no corpus and no K."""

    topic_set: str
    direction: str
    corpus: str
    num_topics: tuple[int, ...]
    scorer: str
    topics: int
    means: dict[str, float]

    @property
    def size(self) -> str:
        return "+".join(map(str, self.num_topics))


def write_summary(results: list[Result], folder: Path) -> None:
    by_size = map_table(results)
    for name, table, style in (
        ("results.csv", results_table(results), "csv"),
        ("map.md", by_size, "markdown"),
        ("map.tex", by_size, "latex"),
    ):
        with atomic_file(folder / name) as stream:
            stream.write(format_table(table, style))
    for name in ("map.pdf", "map.png"):
        save_figure(map_figure(results), folder / name)


def results_table(results: list[Result]) -> Table:
    """A row for each run, with every metric."""
    rows: list[list[Cell]] = [
        [r.topic_set, r.direction, r.corpus, r.size, r.scorer, Number(str(r.topics)), *map(score, r.means.values())]
        for r in results
    ]
    return Table(["topic_set", "direction", "corpus", "num_topics", "scorer", "topics", *results[0].means], rows)


def map_table(results: list[Result]) -> Table:
    """MAP, with a column for each K. A scorer without a model has the same figure under each."""
    sizes = _sizes(results)
    lines: dict[tuple[str, ...], dict[str, Cell]] = defaultdict(dict)
    for r in results:
        line = lines[r.topic_set, r.direction, str(r.topics), r.corpus, r.scorer]
        line.update(dict.fromkeys([r.size] if r.size else sizes, score(r.means["map"])))
    return Table(
        ["Topic set", "Direction", "Topics", "Corpus", "Scorer", *(f"K={s}" if s else "MAP" for s in sizes)],
        [[*names, *(line.get(size, "") for size in sizes)] for names, line in lines.items()],
        "Mean average precision by number of topics, K.",
    )


def map_figure(results: list[Result]) -> Figure:
    """A panel for each direction and topic set. A line's colour is its scorer, and its dashes its corpus."""
    directions, topic_sets = _distinct(r.direction for r in results), _distinct(r.topic_set for r in results)
    scorers, corpora = _distinct(r.scorer for r in results), _distinct(r.corpus for r in results if r.corpus)
    dashes = dict(zip(corpora, cycle(LINE_STYLES)))
    styles = {
        (r.scorer, r.corpus): series_style(scorers.index(r.scorer)) | {"linestyle": dashes.get(r.corpus, "-")}
        for r in results
    }
    with new_figure(1.2 + 3.2 * len(topic_sets), 0.4 + 3 * len(directions)) as figure:
        panels = figure.subplots(len(directions), len(topic_sets), sharey=True, squeeze=False)
        for axes, (direction, topic_set) in zip(panels.flat, product(directions, topic_sets), strict=True):
            _draw_panel(axes, [r for r in results if (r.direction, r.topic_set) == (direction, topic_set)], styles)
            axes.set(title=f"{topic_set}, {direction.replace('->', ' → ')}", xlabel="Number of topics, K")
            axes.set_ylabel("MAP" if topic_set == topic_sets[0] else "")
        panels[0, 0].set_ylim(0, 1.08 * max(r.means["map"] for r in results) or 1)
        labels = [f"{scorer}, {corpus}" if corpus and len(corpora) > 1 else scorer for scorer, corpus in styles]
        add_legend(figure, panels[0, 0], labels)
    return figure


def _draw_panel(axes: Axes, results: list[Result], styles: dict[tuple[str, str], dict[str, Any]]) -> None:
    sizes = _sizes(results)
    to_scale = all(size.isdigit() for size in sizes)  # a model with several K has no place on a scale
    places = {size: int(size) if to_scale else position for position, size in enumerate(sizes)}
    for line, style in styles.items():
        points = {r.size: r.means["map"] for r in results if (r.scorer, r.corpus) == line}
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
