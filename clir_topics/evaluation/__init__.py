"""Scores runs as trec_eval does, compares and fuses them, and makes tables.

Plots and the HTML report are in `clir_topics.evaluation.report`, which alone imports matplotlib.
"""

from clir_topics.evaluation.conversion import as_run, from_ranx, to_ranx
from clir_topics.evaluation.fusion import fuse
from clir_topics.evaluation.results import Evaluation, evaluate
from clir_topics.evaluation.significance import Comparison, PairedTest, compare
from clir_topics.evaluation.table_formats import format_results, format_table
from clir_topics.evaluation.tables import p_value_table, per_query_table

__all__ = [
    "Comparison",
    "Evaluation",
    "PairedTest",
    "as_run",
    "compare",
    "evaluate",
    "format_results",
    "format_table",
    "from_ranx",
    "fuse",
    "p_value_table",
    "per_query_table",
    "to_ranx",
]
