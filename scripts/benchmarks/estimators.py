"""The time that pLSA and variational LDA take to reach the objective at which scikit-learn stops.

    python -m scripts.benchmarks.estimators DATA_FOLDER

Both sides get the same counts, topics and priors, and one thread. Our time includes the SVD start. The
objectives in the table are computed from the fitted topics by one routine for both sides, outside the timing.
Compilation is not timed.
"""

import time
import warnings
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import click
import numpy as np
from scipy import sparse
from scipy.special import digamma
from sklearn.base import BaseEstimator, clone
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from clir_topics.corpus import AlignedCorpus
from clir_topics.formats import read_documents
from clir_topics.models import PLSA, VariationalLDA
from clir_topics.models.estimator import TopicEstimator, Unmonitored
from clir_topics.training.topic_words import choose_topic_rows, training_counts

MOST_ROUNDS = 1000


class Race(Unmonitored):
    """Ends a fit, through the state that it offers, once its objective reaches the target."""

    def __init__(self, target: float) -> None:
        self.target = target

    def step(self, iteration: int, objective: float | None) -> bool:
        return iteration == MOST_ROUNDS or (objective is not None and objective >= self.target)

    def save(self, state: dict[str, np.ndarray]) -> None:
        self.state = state
        raise StopIteration


def timed(work: Callable[[], object]) -> tuple[float, object]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def race(ours: TopicEstimator, counts: sparse.csr_array, target: float) -> tuple[float, dict[str, np.ndarray]]:
    clone(ours).set_params(max_iter=1).fit(counts[:20])
    finish, start = Race(target), time.process_time()
    try:
        ours.fit(counts, monitor=finish)
    except StopIteration:
        return time.process_time() - start, finish.state
    raise AssertionError("the race ends every fit")


def likelihood(counts: sparse.csr_array, documents: np.ndarray, topics: np.ndarray) -> float:
    """pLSA's log-likelihood per token of any non-negative factorisation."""
    documents = documents / np.maximum(documents @ topics.sum(axis=1), 1e-30)[:, None]
    entries = counts.tocoo()
    probabilities = np.einsum("ik,ki->i", documents[entries.row], topics[:, entries.col])
    return float(entries.data @ np.log(np.maximum(probabilities, 1e-30)) / entries.data.sum())


def bound(counts: sparse.csr_array, fitted: LatentDirichletAllocation, posterior: np.ndarray) -> float:
    """scikit-learn's own bound per token for q(φ) = Dir(`posterior`)."""
    fitted.components_ = posterior
    fitted.exp_dirichlet_component_ = np.exp(digamma(posterior) - digamma(posterior.sum(axis=1))[:, None])
    return fitted.score(counts) / counts.sum()


def against_nmf(counts: sparse.csr_array, size: int, rounds: int) -> None:
    theirs = NMF(size, solver="mu", beta_loss="kullback-leibler", max_iter=rounds, random_state=0)
    seconds, documents = timed(lambda: theirs.fit_transform(counts.astype(np.float32)))
    target = likelihood(counts, documents, theirs.components_)
    own_seconds, state = race(PLSA(size, max_iter=MOST_ROUNDS, n_jobs=1), counts, target)
    reached = likelihood(counts, state["documents"], (state["words"] / state["words"].sum(axis=0)).T)
    show(theirs, seconds, target, len(state["trace"]), own_seconds, reached)


def against_lda(counts: sparse.csr_array, size: int, rounds: int) -> None:
    alpha, beta = min(1, 50 / size), 0.01
    theirs = LatentDirichletAllocation(
        size, doc_topic_prior=alpha, topic_word_prior=beta, max_iter=rounds, random_state=0
    )
    seconds, _ = timed(lambda: theirs.fit(counts))
    target = bound(counts, theirs, theirs.components_)
    ours = VariationalLDA(size, alpha=alpha, beta=beta, max_iter=MOST_ROUNDS, n_jobs=1)
    own_seconds, state = race(ours, counts, target)
    reached = bound(counts, theirs, state["words"].T.astype(np.float64) + beta)
    show(theirs, seconds, target, len(state["trace"]), own_seconds, reached)


def show(theirs: BaseEstimator, seconds: float, target: float, rounds: int, own: float, reached: float) -> None:
    speed = f"{seconds / own:.1f}" if rounds < MOST_ROUNDS else "not reached"
    print(
        f"| {type(theirs).__name__} | {theirs.n_iter_} | {seconds:.1f} | {target:.4f} "
        f"| {rounds} | {own:.2f} | {reached:.4f} | {speed} |",
        flush=True,
    )


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--language", default="en")
@click.option("--documents", default=2500, help="The first so many training documents.")
@click.option("--num-topics", default=100)
def main(folder: Path, language: str, documents: int, num_topics: int) -> None:
    read = islice(read_documents(folder / "train" / f"{language}.jsonl.gz"), documents)
    corpus = AlignedCorpus.from_texts({language: {document.id: document.text for document in read}})
    [counts] = training_counts(corpus, choose_topic_rows(corpus, 2, 0.5, False), False)
    print(f"{counts.shape[0]:,} documents, {counts.shape[1]:,} words, {counts.sum():,} tokens, K={num_topics}\n")
    print("| scikit-learn | Rounds | CPU s | Objective | Our rounds | CPU s | Objective | Times as fast |")
    print("| --- " * 8 + "|")
    warnings.simplefilter("ignore", ConvergenceWarning)
    with threadpool_limits(1):
        for rounds in (20, 200):
            against_nmf(counts, num_topics, rounds)
        for rounds in (10, 40):
            against_lda(counts, num_topics, rounds)


if __name__ == "__main__":
    main()
