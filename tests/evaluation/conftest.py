import numpy as np
import pytest

from clir_topics.evaluation import Evaluation


@pytest.fixture
def evaluation_of():
    """Makes an `Evaluation` from each run's average precision on each topic, without calling ranx."""

    def make(scores):
        topics = [str(41 + position) for position in range(len(next(iter(scores.values()))))]
        return Evaluation(
            topics=topics,
            metrics=["map"],
            per_query={run: {"map": dict(zip(topics, values, strict=True))} for run, values in scores.items()},
            means={run: {"map": float(np.mean(values))} for run, values in scores.items()},
            curves={run: np.linspace(max(values), min(values), 11).tolist() for run, values in scores.items()},
            unanswered={run: [] for run in scores},
            relevance_level=1,
            inputs=[],
            judgments={},
            rankings={},
        )

    return make
