"""What the tables say: means with significance marks, the curve, per-topic scores and p-values."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import NamedTuple

from clir_topics.evaluation.metrics import CURVE, heading, is_tested, split_metric
from clir_topics.evaluation.results import Evaluation
from clir_topics.evaluation.significance import TESTS, Comparison


class Number(NamedTuple):
    """A number in a table. Every other cell is a string, and stays text."""

    text: str
    best: bool = False
    marks: str = ""


Cell = str | Number


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[Cell]]
    note: str = ""
    title: str = ""
    bold: str = ""  # what bold means, for the formats that have it

    def caption(self, with_bold: bool = True) -> str:
        return " ".join(filter(None, [self.title, self.note, self.bold if with_bold else ""]))

    @property
    def lines(self) -> list[Sequence[Cell]]:
        return [self.header, *self.rows]


def score(value: float) -> Number:
    """A score with trec_eval's four decimals."""
    return Number(f"{value:.4f}")


def result_tables(comparison: Comparison) -> list[Table]:
    """The means, then the precision-recall curve, each if it was asked for."""
    evaluation = comparison.evaluation
    points = [metric for metric in evaluation.metrics if metric in CURVE]
    means = [means_table(comparison)] if points != evaluation.metrics else []
    return means + ([curve_table(evaluation, points)] if points else [])


def means_table(comparison: Comparison) -> Table:
    """A row for each run. A letter after a score names a run that is significantly worse."""
    means = comparison.evaluation.means
    metrics = [metric for metric in comparison.evaluation.metrics if metric not in CURVE]
    letters = {run: _letter(position) for position, run in enumerate(means)}
    separator = "" if len(means) <= len(ascii_lowercase) else ","

    def cell(run: str, metric: str) -> Number:
        figure = score(means[run][metric])
        best = figure == score(max(scores[metric] for scores in means.values()))
        marks = separator.join(letters[other] for other in comparison.beaten_by(run, metric))
        return Number(figure.text, best and len(means) > 1 and is_tested(metric), marks)

    header = ["#", "Run", *map(heading, metrics)]
    rows: list[list[Cell]] = [[letters[run], run, *(cell(run, m) for m in metrics)] for run in means]
    note = _averaging(comparison.evaluation)
    if not comparison.tests:
        return Table(header[1:], [row[1:] for row in rows], note)
    marks = f"Letters name the runs that a score beats at p < {comparison.alpha:g} ({method(comparison)})."
    return Table(header, rows, f"{note} {marks}", bold="The best score of each column is bold.")


def curve_table(evaluation: Evaluation, points: Sequence[str] = CURVE) -> Table:
    columns = [CURVE.index(point) for point in points]
    return Table(
        ["Run", *(str(split_metric(point)[1]) for point in points)],
        [[run, *(score(curve[column]) for column in columns)] for run, curve in evaluation.curves.items()],
        f"Interpolated precision at each recall level. {_averaging(evaluation)}",
    )


def wide_table(comparison: Comparison) -> Table:
    """The means for a program to read: ranx's metric names, and the marks in columns of their own."""
    evaluation = comparison.evaluation
    tested = list(dict.fromkeys(test.metric for test in comparison.tests))
    rows: list[list[Cell]] = [
        [
            run,
            Number(str(len(evaluation.topics))),
            *map(score, means.values()),
            *("; ".join(comparison.beaten_by(run, metric)) for metric in tested),
        ]
        for run, means in evaluation.means.items()
    ]
    return Table(["run", "topics", *evaluation.metrics, *(f"{metric} beats" for metric in tested)], rows)


def per_query_table(evaluation: Evaluation) -> Table:
    """A row for each run and topic, then the run's means as the topic `all`, as in `trec_eval -q`."""
    rows: list[list[Cell]] = []
    for run, scores in evaluation.per_query.items():
        for topic in evaluation.topics:
            rows.append([run, topic, *(score(by_topic[topic]) for by_topic in scores.values())])
        rows.append([run, "all", *map(score, evaluation.means[run].values())])
    return Table(["run", "topic", *evaluation.metrics], rows, _averaging(evaluation))


def p_value_table(comparison: Comparison) -> Table:
    rows: list[list[Cell]] = [
        [
            test.metric,
            test.run,
            test.other,
            Number(f"{test.difference:+z.4f}"),
            *(Number(str(count)) for count in (test.wins, test.ties, test.losses)),
            Number(f"{test.p:.3g}"),
            Number(f"{test.p_holm:.3g}", best=test.p_holm < comparison.alpha),
        ]
        for test in comparison.tests
    ]
    header = ["metric", "run", "against", "difference", "wins", "ties", "losses", "p", "p (Holm)"]
    note = f"{_averaging(comparison.evaluation)} Tests: {method(comparison)}."
    return Table(header, rows, note, bold=f"A p-value below {comparison.alpha:g} is bold.")


def _averaging(evaluation: Evaluation) -> str:
    count, level = len(evaluation.topics), evaluation.relevance_level
    grades = f", with grade {level} and above as relevant" if level > 1 else ""
    return f"Means over {count} topic{'s' * (count != 1)}{grades}."


def method(comparison: Comparison) -> str:
    """The test, in words."""
    runs = len(comparison.evaluation.means)
    pairs = runs * (runs - 1) // 2 if comparison.baseline is None else runs - 1
    against = "" if comparison.baseline is None else f" against {comparison.baseline}"
    correction = f", Holm-corrected over {pairs} pairs for each metric" if pairs > 1 else ""
    return f"two-sided {TESTS[comparison.test]}{against}{correction}"


def _letter(position: int) -> str:
    """a to z, then aa, ab and so on."""
    rounds, place = divmod(position, len(ascii_lowercase))
    return (_letter(rounds - 1) if rounds else "") + ascii_lowercase[place]
