"""The metrics on offer, under ranx's names. Each but RBP equals its counterpart in trec_eval."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from clir_topics.errors import InputError

DEFAULT_METRICS = ("map", "precision@10", "ndcg@20", "recall@1000", "iprec")
RECALL_LEVELS = tuple(step / 10 for step in range(11))
CURVE = tuple(f"iprec@{level}" for level in RECALL_LEVELS)
PERSISTENCE = 0.8  # of plain `rbp`, as NeuCLIR reports it


class _Family(NamedTuple):
    heading: str
    name_pattern: str  # ranx's name, then trec_eval's and the papers'
    cutoff: str  # "needed", "optional" or "none"


_FAMILIES = {
    "map": _Family("MAP", "map|map_cut|ap", "optional"),
    "precision": _Family("P", "precision|p", "needed"),
    "recall": _Family("Recall", "recall|r", "optional"),
    "r-precision": _Family("R-Prec", "r-precision|r-?prec", "none"),
    "mrr": _Family("MRR", "mrr|recip_rank|rr", "optional"),
    "ndcg": _Family("nDCG", "ndcg|ndcg_cut", "optional"),
    "hit_rate": _Family("Success", "hit_rate|success", "needed"),
    "judged": _Family("Judged", "judged", "needed"),
}
_OFFERED = "map[@k], precision@k, recall[@k], r-precision, mrr[@k], ndcg[@k], rbp[.p], hit_rate@k, judged@k and iprec"


def parse_metrics(metrics: str | Iterable[str] | None) -> list[str]:
    """ranx's name for each metric, once. A string is split at commas; `iprec` stands for 11 points."""
    metrics = metrics or DEFAULT_METRICS
    text = metrics if isinstance(metrics, str) else ",".join(metrics)
    names = [name for word in text.replace(",", " ").split() for name in _parse(word)]
    if not names:
        raise InputError(f"no metric is named; choose from {_OFFERED}")
    return list(dict.fromkeys(names))


def split_metric(metric: str) -> tuple[str, float]:
    """A metric's family, and its cutoff (0 for none), recall level or persistence."""
    if metric.startswith("rbp"):
        return "rbp", float(metric.removeprefix("rbp") or PERSISTENCE)
    family, _, number = metric.partition("@")
    return family, float(number) if family == "iprec" else int(number or 0)


def heading(metric: str) -> str:
    """The metric as a paper's table names it."""
    family, number = split_metric(metric)
    if family in ("rbp", "iprec"):
        return f"RBP({number})" if family == "rbp" else f"iP@{number}"
    return _FAMILIES[family].heading + (f"@{number}" if number else "")


def is_tested(metric: str) -> bool:
    """Whether runs are compared on it. Judged@k describes the pool, and the curve is no single figure."""
    return split_metric(metric)[0] not in ("judged", "iprec")


def _parse(word: str) -> tuple[str, ...]:
    if point := re.fullmatch(r"iprec(?:_at_recall)?(?:[@_.](0(?:\.\d)?|1(?:\.0)?)0?)?", word.lower()):
        return (f"iprec@{float(point[1])}",) if point[1] else CURVE
    if rbp := re.fullmatch(r"rbp(?:(?:[@_]0)?(\.\d*[1-9]0*))?", word.lower()):
        return (f"rbp{rbp[1] or ''}",)
    for name, family in _FAMILIES.items():
        if found := re.fullmatch(rf"(?:{family.name_pattern})(?:[@_.]([1-9][0-9]{{0,8}}))?", word.lower()):
            if family.cutoff == "needed" and not found[1]:
                raise InputError(f"the metric {word!r} needs a cutoff, such as {name}@10")
            if family.cutoff == "none" and found[1]:
                raise InputError(f"the metric {word!r} takes no cutoff; write {name}")
            return (f"{name}@{found[1]}" if found[1] else name,)
    raise InputError(f"{word!r} is not a metric on offer; choose from {_OFFERED}")
