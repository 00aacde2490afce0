"""How a table looks in a terminal, Markdown, CSV or LaTeX. A run's name stays text in each."""

import csv
import io
import re
import textwrap
from collections.abc import Callable
from unicodedata import category, east_asian_width

from clir_topics.errors import InputError
from clir_topics.evaluation.significance import Comparison
from clir_topics.evaluation.tables import Cell, Number, Table, result_tables, wide_table
from clir_topics.formats.tables import spreadsheet_text

_GREEK = "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi psi omega"
_LATEX = {
    # pdfLaTeX has no Greek in text, and these name an ablation's settings.
    **{letter: f"$\\{name}$" for letter, name in zip("αβγδεζηθκλμνξπρστφχψω", _GREEK.split(), strict=True)},
    "→": r"$\rightarrow$",
    "±": r"$\pm$",
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # after \\ they would be read as its arguments
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
_LATEX_LINE = 72  # characters that fit across an article's page


def format_results(comparison: Comparison, style: str = "terminal") -> str:
    """The means with their significance marks, then the precision-recall curve if it was asked for."""
    if style == "csv":
        return format_table(wide_table(comparison), style)
    return "\n".join(format_table(table, style) for table in result_tables(comparison))


def format_table(table: Table, style: str = "terminal") -> str:
    if style not in _STYLES:
        raise InputError(f"{style!r} is not a table format; choose from {', '.join(_STYLES)}")
    return _STYLES[style](table)


def _terminal(table: Table) -> str:
    lines = _ruled(_aligned(table, _printable, lambda figure: f"{figure.text} {figure.marks}".rstrip()))
    text = ["  ".join(line).rstrip() for line in lines]
    return "\n".join([*text, *textwrap.wrap(_printable(table.caption(False)), 100, break_on_hyphens=False)]) + "\n"


def _markdown(table: Table) -> str:
    def escape(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<|~&$]", r"\\\g<0>", _printable(text))

    def figure(cell: Number) -> str:
        return (f"**{cell.text}**" if cell.best else cell.text) + (cell.marks and f"<sup>{cell.marks}</sup>")

    lines = _ruled(_aligned(table, escape, figure))
    caption = escape(table.caption())
    return "".join(f"| {' | '.join(line)} |\n" for line in lines) + (caption and f"\n{caption}\n")


def _latex(table: Table) -> str:
    def escape(text: str) -> str:
        return _printable(text).translate(str.maketrans(_LATEX))

    def figure(cell: Number) -> str:
        number = rf"\textbf{{{cell.text}}}" if cell.best else cell.text
        return number + (cell.marks and rf"\textsuperscript{{{cell.marks}}}")

    header, *rows = (" & ".join(line) + r" \\" for line in _aligned(table, escape, figure))
    width = len("   ".join(_aligned(table, str, lambda cell: cell.text + cell.marks)[0]))
    lines = [
        r"\begin{table}  % needs \usepackage{booktabs}",
        r"\centering",
        rf"\caption{{{escape(table.caption())}}}",
        *([r"\scriptsize\setlength{\tabcolsep}{2.5pt}"] if width > _LATEX_LINE else []),
        rf"\begin{{tabular}}{{{'l' * len(table.header)}}}",
        *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _csv(table: Table) -> str:
    def plain(cell: Cell) -> str:
        return cell.text if isinstance(cell, Number) else spreadsheet_text(cell)

    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n").writerows(map(plain, row) for row in table.lines)
    return stream.getvalue()


def _aligned(table: Table, text: Callable[[str], str], figure: Callable[[Number], str]) -> list[list[str]]:
    """The header and rows as strings, each padded to its column's width."""
    lines = [[figure(cell) if isinstance(cell, Number) else text(cell) for cell in row] for row in table.lines]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    return [[cell + " " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True)] for line in lines]


def _ruled(lines: list[list[str]]) -> list[list[str]]:
    header, *rows = lines
    return [header, ["-" * _width(cell) for cell in header], *rows]


def _width(text: str) -> int:
    """In a terminal's columns, of which Chinese takes two a character, and a mark above or below a letter none."""
    return sum(1 + (east_asian_width(each) in ("W", "F")) for each in text if category(each) not in ("Mn", "Cf"))


def _printable(text: str) -> str:
    """Without control characters. The two joiners are part of how Persian and Hindi are spelled."""
    return "".join(each if each.isprintable() or each in "\u200c\u200d" else " " for each in text)


_STYLES = {"terminal": _terminal, "markdown": _markdown, "csv": _csv, "latex": _latex}
