"""The precision-recall plot, and the page that holds it with the table and each topic's win or loss."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from clir_topics.evaluation import figures
from clir_topics.evaluation.metrics import CURVE, RECALL_LEVELS, heading
from clir_topics.evaluation.page import TEMPLATES, write_page
from clir_topics.evaluation.results import Evaluation
from clir_topics.evaluation.significance import Comparison
from clir_topics.evaluation.table_formats import format_table
from clir_topics.evaluation.tables import curve_table, means_table, method, wide_table
from clir_topics.evaluation.topic_details import Insight, by_judged_id, cells_by_interest, topic_details
from clir_topics.storage.guard import StrPath, check_outputs

_BORDERS = dict(zip(figures.LINE_STYLES, ("solid", "dashed", "dotted", "double"), strict=True))


def precision_recall_figure(evaluation: Evaluation, legend: bool = True) -> Figure:
    """Each run's 11-point interpolated curve. Without a legend it is narrow, to stay legible on a phone."""
    with figures.new_figure(*((6.2, 4.2) if legend else (4.2, 3.4))) as figure:
        axes = figure.subplots()
        for position, curve in enumerate(evaluation.curves.values()):
            axes.plot(RECALL_LEVELS, curve, clip_on=False, **figures.series_style(position))
        top = max(max(curve) for curve in evaluation.curves.values())
        axes.set(xlabel="Recall", ylabel="Interpolated precision", xticks=RECALL_LEVELS)
        axes.set(xlim=(0, 1), ylim=(0, min(1, 1.1 * top) or 1))
        if legend:
            figures.add_legend(figure, axes, list(evaluation.curves))
    return figure


def write_plot(evaluation: Evaluation, path: StrPath) -> None:
    """Save the precision-recall curves as PDF, PNG or SVG."""
    check_outputs([path], evaluation.inputs)
    figures.save_figure(precision_recall_figure(evaluation), path)


def write_report(
    comparison: Comparison, path: StrPath, queries: Mapping[str, str] | None = None, insight: Insight | None = None
) -> None:
    """Write one offline HTML page. `queries` gives the text to show beside each topic's id."""
    evaluation, insight = comparison.evaluation, insight or Insight()
    check_outputs([path], evaluation.inputs)
    runs, means = list(evaluation.means), means_table(comparison)
    metrics = [metric for metric in evaluation.metrics if metric not in CURVE] or evaluation.metrics
    scores = np.array([[evaluation.scores(run, metric) for metric in metrics] for run in runs]).round(13)
    first, second = _opening_pair(comparison, metrics[0])
    recorded = [insight.queries[run] for run in (runs[first], *runs) if run in insight.queries]
    texts = by_judged_id(evaluation, queries or next(iter(recorded), {}))
    write_page(
        path,
        TEMPLATES / "report.html",
        evaluation=evaluation,
        means=means,
        latex=format_table(means, "latex"),
        csv=format_table(wide_table(comparison), "csv"),
        curve=curve_table(evaluation),
        level=all(curve[-1] >= 0.95 * curve[0] for curve in evaluation.curves.values()),
        details=topic_details(evaluation, insight, cells_by_interest(scores[:, 0], (first, second))),
        data={
            "runs": runs,
            "metrics": [heading(metric) for metric in metrics],
            "topics": evaluation.topics,
            "queries": [texts.get(topic, "") for topic in evaluation.topics],
            "scores": scores.tolist(),
            "tests": [
                [metrics.index(test.metric), runs.index(test.run), runs.index(test.other), test.p_holm]
                for test in comparison.tests
            ],
            "alpha": comparison.alpha,
            "method": method(comparison),
            "level": evaluation.relevance_level,
            "opening": [first, second],
        },
        **_plots(evaluation),
    )


def _opening_pair(comparison: Comparison, metric: str) -> tuple[int, int]:
    """The places of the best run, and of the baseline or else the runner-up."""
    means = comparison.evaluation.means
    runs, best_first = list(means), sorted(means, key=lambda run: -means[run][metric])
    first = next((run for run in best_first if run != comparison.baseline), runs[0])
    return runs.index(first), runs.index(comparison.baseline or best_first[1 % len(runs)])


def _plots(evaluation: Evaluation) -> dict[str, Any]:
    """The plot on the page, with its legend as text, and the files that can be taken from there."""
    bare, whole = (precision_recall_figure(evaluation, legend) for legend in (False, True))
    runs, styles = list(evaluation.curves), [figures.series_style(place) for place in range(len(evaluation.curves))]
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of letters that the PDF's font lacks
        files = {kind: figures.figure_bytes(whole, kind) for kind in ("pdf", "svg")}
    legend = [
        (runs[at], styles[at]["color"], _BORDERS[styles[at]["linestyle"]], figures.MARKERS[styles[at]["marker"]])
        for at in figures.top_down(bare.axes[0])
    ]
    return {"plot": figures.inline_svg(bare), "legend": legend, "plot_files": files}
