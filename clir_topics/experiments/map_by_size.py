"""An experiment's MAP against K, the number of topics, as a table and as a plot."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import cycle, product
from statistics import fmean
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from clir_topics.evaluation.figures import LINE_STYLES, add_legend, new_figure, series_style
from clir_topics.evaluation.tables import Cell, Table, score
from clir_topics.experiments.scores import Result


def map_table(results: list[Result]) -> Table:
    """MAP, with a column for each K. A row without a model has the same figure under each."""
    results, sizes = _averaged(results), sizes_of(results)
    lines: dict[tuple[str, ...], dict[str, Cell]] = defaultdict(dict)
    for run in results:
        line = lines[run.topic_set, run.direction.replace("->", " → "), str(run.topics), run.corpus, run.row]
        line.update(dict.fromkeys([run.size] if run.size else sizes, score(run.means["map"])))
    return Table(
        ["Topic set", "Direction", "Topics", "Corpus", "Row", *(f"K={size}" for size in sizes)],
        [[*names, *(line.get(size, "") for size in sizes)] for names, line in lines.items()],
        "Mean average precision by number of topics, K.",
    )


def map_figure(results: list[Result]) -> Figure:
    """A panel for each direction and topic set. A line's colour is its row, and its dashes its corpus."""
    results = _averaged(results)
    directions, topic_sets = _distinct(run.direction for run in results), _distinct(run.topic_set for run in results)
    rows, corpora = _distinct(run.row for run in results), _distinct(run.corpus for run in results if run.corpus)
    dashes = dict(zip(corpora, cycle(LINE_STYLES)))
    styles = {
        (row, corpus): series_style(rows.index(row)) | {"linestyle": dashes.get(corpus, "-")}
        for row, corpus in _distinct((run.row, run.corpus) for run in results)
    }
    with new_figure(1.2 + 3.2 * len(topic_sets), 0.4 + 3 * len(directions)) as figure:
        panels = figure.subplots(len(directions), len(topic_sets), sharey=True, squeeze=False)
        for axes, (direction, topic_set) in zip(panels.flat, product(directions, topic_sets), strict=True):
            own = [run for run in results if (run.direction, run.topic_set) == (direction, topic_set)]
            _draw_panel(axes, own, styles)
            axes.set_title(f"{topic_set}, {direction.replace('->', ' → ')}")
            axes.set_xlabel("Number of topics, K" if corpora else "")
            axes.set_ylabel("MAP" if topic_set == topic_sets[0] else "")
        panels[0, 0].set_ylim(0, 1.08 * max(run.means["map"] for run in results) or 1)
        labels = [f"{row}, {corpus}" if corpus and len(corpora) > 1 else row for row, corpus in styles]
        add_legend(figure, panels[0, 0], labels)
    return figure


def _averaged(results: list[Result]) -> list[Result]:
    """MAP averaged over the seeds, and each row under its label, with its fields if it has several choices of them."""
    groups: dict[tuple[Any, ...], list[Result]] = defaultdict(list)
    choices: dict[str, set[str]] = defaultdict(set)
    for run in results:
        groups[run.topic_set, run.direction, run.row, run.corpus, run.size, run.fields].append(run)
        choices[run.row].add(run.fields)
    return [
        run._replace(
            row=f"{run.label} ({run.fields})" if len(choices[run.row]) > 1 else run.label,
            means={"map": fmean(each.means["map"] for each in (run, *others))},
        )
        for run, *others in groups.values()
    ]


def _draw_panel(axes: Axes, results: list[Result], styles: dict[tuple[str, str], dict[str, Any]]) -> None:
    sizes = sizes_of(results)
    to_scale = all(size.isdigit() for size in sizes)  # a model with several K has no place on a scale
    places = {size: int(size) if to_scale else position for position, size in enumerate(sizes)}
    for line, style in styles.items():
        points = {run.size: run.means["map"] for run in results if (run.row, run.corpus) == line}
        if "" in points:
            axes.axhline(points[""], **style).set_marker("")
        else:
            axes.plot(*zip(*sorted((places[size], mean) for size, mean in points.items()), strict=True), **style)
    if to_scale:
        axes.set_xscale("log")
        axes.minorticks_off()
    axes.set_xticks(list(places.values()), [size.replace("+", "\n+") for size in sizes])


def sizes_of(results: list[Result]) -> list[str]:
    """Each K that some run has, in rising order. With no model at all there is one, which is empty."""
    by_size = sorted(results, key=lambda run: (len(run.num_topics), run.num_topics))
    return _distinct(run.size for run in by_size if run.size) or [""]


def _distinct(values: Iterable[Any]) -> list[Any]:
    return list(dict.fromkeys(values))
