"""Matplotlib figures in one style, saved as files or set into a page. pyplot's global state is not used."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import matplotlib
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from clir_topics.errors import InputError
from clir_topics.storage.atomic import StrPath, atomic_file

# Okabe and Ito's palette, which colour-blind readers can tell apart. Markers do the same in print.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222", "#8c8c8c")
_MARKERS = "os^DvP<X>"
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
        "marker": _MARKERS[position % len(_MARKERS)],
        "markersize": 4.5,
        "linewidth": 1.6,
    }


def add_legend(figure: Figure, axes: Axes, labels: list[str]) -> None:
    """Name the lines of `axes` beside the plot, and enlarge the figure so that the plot keeps its size."""
    legend = figure.legend(axes.lines, ["-"] * len(labels), loc="outside right upper")
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)  # set afterwards, since matplotlib drops a label that starts with "_"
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
    kind = figure_format(path)
    with atomic_file(path, binary=True) as stream:
        _draw(figure, stream, kind)


def inline_svg(figure: Figure) -> Markup:
    """The figure as an `<svg>` element for an HTML template."""
    stream = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser sets the text, in its own fonts
        _draw(figure, stream, "svg")
    drawing = stream.getvalue().decode()
    return Markup(drawing[drawing.index("<svg") :])


def _draw(figure: Figure, stream: IO[bytes], kind: str) -> None:
    with matplotlib.rc_context(_STYLE):
        figure.savefig(stream, format=kind, dpi=200, metadata=_METADATA[kind])
