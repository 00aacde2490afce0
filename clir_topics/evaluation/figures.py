"""Matplotlib figures in one style, saved as files or set into a page. pyplot's global state is not used."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from clir_topics.errors import InputError
from clir_topics.storage.atomic import atomic_file
from clir_topics.storage.guard import StrPath

# Okabe and Ito's palette, which colour-blind readers can tell apart. Markers do the same in print.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222", "#8c8c8c")
MARKERS = dict(zip("os^DvP<X>", "●■▲◆▼✚◄✖►", strict=True))  # matplotlib's, and the character that looks like each
LINE_STYLES = ("-", "--", ":", "-.")

_STYLE: Any = {
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "figure.constrained_layout.use": True,
    "font.size": 10,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "legend.handlelength": 3,
    "pdf.fonttype": 42,  # publishers refuse matplotlib's default, Type 3
    "svg.fonttype": "none",
    "svg.hashsalt": "clir-topics",
    "text.parse_math": False,  # a dollar sign in a user's label is a dollar sign
}
# Without dates, the same figure gives the same bytes.
_METADATA: dict[str, dict[str, Any]] = {
    "pdf": {"CreationDate": None},
    "png": {},
    "svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
}


@contextmanager
def new_figure(width: float = 7.0, height: float = 4.2) -> Iterator[Figure]:
    """An empty figure, sized in inches. What is drawn inside the block gets the project's style."""
    with matplotlib.rc_context(_STYLE):
        yield Figure(figsize=(width, height))


def series_style(position: int) -> dict[str, Any]:
    """Arguments for `Axes.plot` that set one line apart from the others."""
    return {
        "color": COLOURS[position % len(COLOURS)],
        "linestyle": LINE_STYLES[position // len(COLOURS) % len(LINE_STYLES)],
        "marker": list(MARKERS)[position % len(MARKERS)],
        "markersize": 4.5,
        "linewidth": 1.6,
    }


def top_down(axes: Axes) -> list[int]:
    """The places of the lines of `axes`, from the highest line to the lowest."""
    return np.argsort([-np.mean(np.asarray(line.get_ydata())) for line in axes.lines], kind="stable").tolist()


def add_legend(figure: Figure, axes: Axes, labels: list[str]) -> None:
    """Name the lines of `axes` beside the plot, highest first. The figure grows, so that the plot keeps its size."""
    order = top_down(axes)
    legend = figure.legend([axes.lines[place] for place in order], ["-"] * len(order), loc="outside right upper")
    for text, place in zip(legend.get_texts(), order, strict=True):
        text.set_text(labels[place])  # set afterwards, since matplotlib drops a label that starts with "_"
    figure.set_figwidth(figure.get_figwidth() + 0.85 + 0.08 * max(map(len, labels)))
    figure.set_figheight(max(figure.get_figheight(), 0.3 + 0.22 * len(labels)))


def figure_format(path: StrPath) -> str:
    """The format that the file's name asks for."""
    kind = Path(path).suffix.lower().lstrip(".")
    if kind not in _METADATA:
        raise InputError("a plot's name must end in .pdf, .png or .svg", path)
    return kind


def save_figure(figure: Figure, path: StrPath) -> None:
    """Write a PDF, PNG or SVG file, as the name says."""
    drawing = figure_bytes(figure, figure_format(path))
    with atomic_file(path, binary=True) as stream:
        stream.write(drawing)


def inline_svg(figure: Figure) -> Markup:
    """The figure as an `<svg>` element for an HTML template."""
    drawing = figure_bytes(figure, "svg").decode()
    return Markup(drawing[drawing.index("<svg") :])


def figure_bytes(figure: Figure, kind: str) -> bytes:
    stream = io.BytesIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        if kind == "svg":  # its viewer sets the text, in fonts of its own
            warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(stream, format=kind, dpi=200, metadata=_METADATA[kind])
    return stream.getvalue()
