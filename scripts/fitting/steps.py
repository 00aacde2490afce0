"""The numbers that have no gradient, such as those of feedback, moved a step at a time while MAP rises."""

from collections.abc import Callable, Sequence

import numpy as np

from clir_topics.retrieval.fitted import FITTED
from scripts.fitting.cases import Search, average_precision

STEP = 1.5
# A smaller rise in mean MAP is taken for noise.
LEAST_GAIN = 0.0005
_POOL = 600


def climb(names: Sequence[str], measures: Sequence[Callable[[], float]]) -> None:
    """Change `FITTED` in place, one name after the other. A whole number stays one."""
    best = np.mean([measure() for measure in measures])
    for name in names:
        start = FITTED[name]
        for factor in (STEP, 1 / STEP):
            while True:
                before = FITTED[name]
                FITTED[name] = round(before * factor) if isinstance(before, int) else float(f"{before * factor:.2g}")
                if (now := np.mean([measure() for measure in measures])) < best + LEAST_GAIN:
                    FITTED[name] = before
                    break
                best = now
            if FITTED[name] != start:
                break
        print(f"{name}: from {start} to {FITTED[name]}, mean MAP {best:.4f}", flush=True)


def after_feedback(search: Search) -> Callable[[], float]:
    """A measure of MAP that keeps the first rankings, cut short, and so serves for the numbers of feedback alone."""
    searcher, (queries, relevant) = search.searcher(), search.topics
    firsts = map(searcher.scorer.first.prepare, searcher.read(queries))
    pooled = [first.within(np.sort(first.best(_POOL)[0])) for first in firsts]

    def measure() -> float:
        feedback = search.searcher().scorer
        rankings = (feedback.after(first).best(_POOL)[0] for first in pooled)
        return float(np.mean(list(map(average_precision, rankings, relevant))))

    return measure
