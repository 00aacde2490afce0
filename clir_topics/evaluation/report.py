"""The precision-recall plot, and the page that holds it with the table and per-topic wins and losses."""

from collections.abc import Mapping

from matplotlib.figure import Figure

from clir_topics.evaluation.figures import add_legend, inline_svg, new_figure, save_figure, series_style
from clir_topics.evaluation.metrics import CURVE, RECALL_LEVELS, heading
from clir_topics.evaluation.page import TEMPLATES, write_page
from clir_topics.evaluation.results import Evaluation
from clir_topics.evaluation.significance import Comparison
from clir_topics.evaluation.tables import curve_table, means_table
from clir_topics.evaluation.topic_ids import match_topic_ids
from clir_topics.storage.guard import StrPath, check_outputs


def precision_recall_figure(evaluation: Evaluation) -> Figure:
    """Each run's 11-point interpolated curve."""
    with new_figure(6.2, 4.2) as figure:
        axes = figure.subplots()
        for position, curve in enumerate(evaluation.curves.values()):
            axes.plot(RECALL_LEVELS, curve, clip_on=False, **series_style(position))
        top = max(max(curve) for curve in evaluation.curves.values())
        axes.set(xlabel="Recall", ylabel="Interpolated precision", xticks=RECALL_LEVELS)
        axes.set(xlim=(0, 1), ylim=(0, min(1, 1.1 * top) or 1))
        add_legend(figure, axes, list(evaluation.curves))
    return figure


def write_plot(evaluation: Evaluation, path: StrPath) -> None:
    """Save the precision-recall curves as PDF, PNG or SVG."""
    check_outputs([path], evaluation.inputs)
    save_figure(precision_recall_figure(evaluation), path)


def write_report(comparison: Comparison, path: StrPath, queries: Mapping[str, str] | None = None) -> None:
    """Write one offline HTML page. `queries` gives the text to show beside each topic's id."""
    evaluation = comparison.evaluation
    check_outputs([path], evaluation.inputs)
    runs = list(evaluation.means)
    metrics = [metric for metric in evaluation.metrics if metric not in CURVE] or evaluation.metrics
    texts = {}
    if queries:
        partners = match_topic_ids(evaluation.topics, queries, "the topics")
        texts = {ours: queries[theirs] for ours, theirs in partners.items()}

    # The page opens on the best run against the baseline, or else against the runner-up.
    best_first = sorted(runs, key=lambda run: -evaluation.means[run][metrics[0]])
    first = next((run for run in best_first if run != comparison.baseline), runs[0])
    second = comparison.baseline or best_first[1 % len(runs)]
    write_page(
        path,
        TEMPLATES / "report.html",
        evaluation=evaluation,
        means=means_table(comparison),
        curve=curve_table(evaluation),
        plot=inline_svg(precision_recall_figure(evaluation)),
        level=all(curve[-1] > 0.95 * curve[0] for curve in evaluation.curves.values()),
        data={
            "runs": runs,
            "metrics": [heading(metric) for metric in metrics],
            "topics": evaluation.topics,
            "queries": [texts.get(topic, "") for topic in evaluation.topics],
            "scores": [[evaluation.scores(run, metric).tolist() for metric in metrics] for run in runs],
            "tests": [
                [metrics.index(test.metric), runs.index(test.run), runs.index(test.other), test.p_holm]
                for test in comparison.tests
            ],
            "opening": [runs.index(first), runs.index(second)],
        },
    )
