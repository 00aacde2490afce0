"""The time to infer θ of new documents, at equal held-out perplexity.

    python -m scripts.benchmarks.inference DATA_FOLDER

Each peer trains LDA on concatenated pairs, and both it and `infer` then use those very topics, on one thread.
They are shown half of each held-out document's tokens and scored on the other half. The peer is timed at
several numbers of sweeps. The ratio is that of its quickest run whose perplexity is within 1% of ours or, if
none is, within 1% of its own best.
"""

import tempfile
import time
from pathlib import Path

import click
import numpy as np
from scipy import sparse

from clir_topics.models import Topics
from clir_topics.models.inference import infer
from clir_topics.resources import thread_count
from clir_topics.tokens import Tokens
from scripts.benchmarks.topic_peers import Mallet, Tomotopy, installed_peers, mallet_option
from scripts.benchmarks.topic_tokens import ALPHA_SUM, BETA, Side, concatenated, read_sides

PEERS = ("mallet", "tomotopy")
PEER_SWEEPS = (2, 5, 10, 20, 40, 80, 160)
TOLERANCE = 1.01


def hold_out(side: Side, count: int) -> tuple[Side, Tokens, sparse.csr_array]:
    """Documents to train on, and of `count` others the tokens to show and the counts to predict."""
    random = np.random.default_rng(0)
    documents = [side.tokens[d] for d in random.permutation(len(side.tokens))]
    known = np.unique(np.concatenate(documents[count:]))
    held = [np.searchsorted(known, words[np.isin(words, known)]) for words in documents[:count]]
    held = [random.permutation(words).astype(np.int32) for words in held if len(words) > 1]
    shown, hidden = (
        Tokens(np.concatenate(halves), np.cumsum([0, *map(len, halves)]))
        for halves in ([words[::2] for words in held], [words[1::2] for words in held])
    )
    return Side.of(documents[count:]), shown, hidden.counts(len(known))


def perplexity(phi: np.ndarray, theta: np.ndarray, hidden: sparse.csr_array) -> float:
    rows = (hidden[[d]] for d in range(len(theta)))
    total = sum(row.data @ np.log(phi[row.indices] @ own) for row, own in zip(rows, theta, strict=True))
    return float(np.exp(-total / hidden.sum()))


def compare(peer: Mallet | Tomotopy, topics: Topics, shown: Tokens, hidden: sparse.csr_array) -> None:
    phi = topics.phi(0)

    def show(name: str, seconds: float, theta: np.ndarray) -> tuple[float, float]:
        measured = perplexity(phi, theta, hidden)
        print(
            f"  {name}: {seconds:.3f} s, {len(shown.ids) / seconds:,.0f} tokens/s, perplexity {measured:.1f}",
            flush=True,
        )
        return seconds, measured

    print(f"With {peer.name}'s topics:")
    infer(topics, hidden[:1], threads=1)
    start = time.perf_counter()
    mixtures = infer(topics, shown.counts(len(phi)), threads=1)
    seconds, ours = show("ours", time.perf_counter() - start, mixtures.dense())
    runs = []
    for sweeps in PEER_SWEEPS:
        runs.append(show(f"{sweeps} sweeps", *peer.infer(shown, sweeps)))
        best = min(measured for _, measured in runs)
        if best <= TOLERANCE * ours:
            break
    theirs = next(spent for spent, measured in runs if measured <= TOLERANCE * max(ours, best))
    if theirs <= 0:
        raise click.ClickException(f"{peer.name}'s time is lost in that of its start; hold out more documents")
    caveat = "" if best <= TOLERANCE * ours else ", which never comes within 1% of our perplexity"
    print(f"inference: {theirs / seconds:.1f} times as fast as {peer.name}{caveat}", flush=True)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--peer", "names", multiple=True, type=click.Choice(PEERS), default=PEERS)
@click.option("--documents", type=int, help="Only the first so many training documents.")
@click.option("--held-out", default=500, show_default=True)
@click.option("--num-topics", default=1000, show_default=True)
@click.option("--sweeps", default=100, show_default=True, help="Training sweeps: a multiple of 10.")
@mallet_option
def main(
    folder: Path,
    names: tuple[str, ...],
    documents: int | None,
    held_out: int,
    num_topics: int,
    sweeps: int,
    mallet: str,
) -> None:
    side, shown, hidden = hold_out(concatenated(read_sides(folder, documents)), held_out)
    print(
        f"K={num_topics}, {sweeps} sweeps over {len(side.tokens):,} documents. "
        f"{len(shown):,} held out, with {len(shown.ids):,} tokens shown.",
        flush=True,
    )
    priors = np.full(num_topics, ALPHA_SUM / num_topics), np.array([BETA])
    with tempfile.TemporaryDirectory() as scratch:
        for peer in installed_peers(names, mallet, Path(scratch)).values():
            [word_topic] = peer.fit([side], num_topics, sweeps, thread_count()).word_topic
            compare(peer, Topics("gibbs", [word_topic.astype(np.float32)], *priors), shown, hidden)


if __name__ == "__main__":
    main()
