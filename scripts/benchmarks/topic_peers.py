"""Other people's Gibbs samplers behind one interface. Only sampling is timed, not reading or writing."""

import gzip
import os
import re
import shutil
import subprocess
import time
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import click
import numpy as np
from scipy import sparse

from clir_topics.tokens import Tokens
from scripts.benchmarks.topic_tokens import ALPHA_SUM, BETA, Fit, Side, spelled

# MALLET logs its likelihood after every tenth sweep.
_MALLET_PROGRESS = re.compile(r"LL/token|\t-\d")

mallet_option = click.option(
    "--mallet", default="mallet", show_default=True, help="MALLET 2.0.8's launcher: a path, or a name on PATH."
)


class Mallet:
    """Polylingual for several sides, which is single-threaded, and LDA for one."""

    name = "mallet"

    def __init__(self, launcher: str, folder: Path) -> None:
        self.launcher, self.folder = launcher, folder
        self.whole_seconds = 0.0

    def fit(self, sides: list[Side], num_topics: int, sweeps: int, threads: int) -> Fit:
        """Also sets `whole_seconds`, which adds the import, the start of Java and the output."""
        self.whole_seconds = 0.0
        inputs = [self._import(side.tokens, f"side-{number}") for number, side in enumerate(sides)]
        if len(sides) > 1:
            command = ["run", "cc.mallet.topics.PolylingualTopicModel", "--language-inputs", *inputs]
        else:
            command = ["train-topics", "--input", *inputs, "--num-threads", threads, "--beta", BETA]
            command += ["--inferencer-filename", "inferencer"]
        lines = self._run(
            *(*command, "--num-topics", num_topics, "--num-iterations", sweeps, "--alpha", ALPHA_SUM),
            *("--optimize-interval", 0, "--show-topics-interval", 0, "--random-seed", 1),
            *("--output-state", "state.gz"),
        )
        start = next(moment for moment, line in lines if line.startswith("total tokens"))
        end = max(moment for moment, line in lines if _MALLET_PROGRESS.search(line))
        with gzip.open(self.folder / "state.gz", "rt") as state:
            language, topics = np.loadtxt(state, np.int32, usecols=(1 if len(sides) > 1 else 0, 5)).T
        topics = [topics[language == side] for side in range(len(sides))] if len(sides) > 1 else [topics]
        return Fit.of(end - start, sides, topics, num_topics)

    def infer(self, documents: Tokens, sweeps: int) -> tuple[float, np.ndarray]:
        """One thread's time, less that of a run with no sweeps, and θ averaged over the last four fifths."""
        command = ["infer-topics", "--inferencer", "inferencer", "--output-doc-topics", "theta", "--random-seed", 1]
        command += ["--input", self._import(documents, "new", "--use-pipe-from", "side-0")]
        command += ["--burn-in", sweeps // 5, "--sample-interval", 1]
        idle, busy = (self._run(*command, "--num-iterations", count)[-1][0] for count in (0, sweeps))
        return busy - idle, np.loadtxt(self.folder / "theta")[:, 2:]

    def _import(self, tokens: Tokens, name: str, *options: str) -> str:
        lines = (f"{number} x {' '.join(words)}\n" for number, words in enumerate(spelled(tokens)))
        (self.folder / "text").write_text("".join(lines))
        self._run(
            "import-file", "--input", "text", "--output", name, "--keep-sequence", "--token-regex", r"\S+", *options
        )
        return name

    def _run(self, *arguments: object) -> list[tuple[float, str]]:
        """Each line of output with the seconds since the start, and an empty one for the end."""
        start = time.perf_counter()
        with subprocess.Popen(
            [self.launcher, *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | {"_JAVA_OPTIONS": "-Xmx4g"},  # the launcher would allow 1 GB
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as process:
            lines = [(time.perf_counter() - start, line) for line in process.stdout]
        if process.returncode:
            raise click.ClickException("MALLET failed:\n" + "".join(line for _, line in lines[-20:]))
        self.whole_seconds += (seconds := time.perf_counter() - start)
        return [*lines, (seconds, "")]


class Tomotopy:
    name = "tomotopy"

    def fit(self, sides: list[Side], num_topics: int, sweeps: int, threads: int) -> Fit:
        import tomotopy

        self.model = tomotopy.LDAModel(k=num_topics, alpha=ALPHA_SUM / num_topics, eta=BETA, seed=1)
        self.model.optim_interval = 0
        for words in spelled(sides[0].tokens):
            self.model.add_doc(words)
        self.model.train(0, workers=threads)
        start = time.perf_counter()
        self.model.train(sweeps, workers=threads)
        seconds = time.perf_counter() - start
        # It reorders each document's tokens, so they are read back along with their topics.
        ours = np.array([int(word[1:]) for word in self.model.used_vocabs], np.int32)
        words = ours[np.concatenate([document.words for document in self.model.docs])]
        topics = np.concatenate([document.topics for document in self.model.docs]).astype(np.int32)
        side = Side(Tokens(words, sides[0].tokens.offsets), sides[0].num_words)
        return Fit.of(seconds, [side], [topics], num_topics)

    def infer(self, documents: Tokens, sweeps: int) -> tuple[float, np.ndarray]:
        """One thread's time, and θ."""
        made = [self.model.make_doc(words) for words in spelled(documents)]
        start = time.perf_counter()
        theta, _ = self.model.infer(made, sweeps, workers=1)
        return time.perf_counter() - start, np.array(theta)


class Pyrmallet:
    """It has no setting for threads, and shows only θ and φ, from which the counts are worked back."""

    name = "pyrmallet"

    def fit(self, sides: list[Side], num_topics: int, sweeps: int, threads: int) -> Fit:
        from pyrmallet import _rust_mallet

        tokens, num_words = sides[0]
        corpus = _rust_mallet.Corpus.from_strings(list(map(" ".join, spelled(tokens))), token_regex=r"\S+")
        moments = [time.perf_counter()]
        model = _rust_mallet.train(
            corpus,
            num_topics=num_topics,
            iterations=sweeps - 1,
            num_samples=1,
            sample_interval=1,
            optimize_interval=0,
            alpha_sum=ALPHA_SUM,
            beta=BETA,
            callback=lambda *_: moments.append(time.perf_counter()),
            callback_interval=sweeps,
        )
        theta, phi = np.array(model.doc_topic_matrix()), np.array(model.topic_word_matrix())
        by_document = np.rint(theta * (tokens.lengths[:, None] + ALPHA_SUM) - ALPHA_SUM / num_topics)
        by_word = np.rint(phi.T * (by_document.sum(axis=0) + num_words * BETA) - BETA)
        if not by_word.sum() == by_document.sum() == len(tokens.ids):
            raise click.ClickException("pyrmallet's θ and φ do not give back its counts")
        by_word = by_word[np.argsort([int(word[1:]) for word in model.vocabulary])]
        return Fit(moments[-1] - moments[0], [sparse.csr_array(by_word)], sparse.csr_array(by_document))


Peer = Mallet | Tomotopy | Pyrmallet


def installed_peers(names: Sequence[str], mallet: str, folder: Path) -> dict[str, Peer]:
    """Those of `names` that are installed. The others are named on standard output."""
    launcher = shutil.which(mallet)
    peers: dict[str, Peer] = {peer.name: peer() for peer in (Tomotopy, Pyrmallet) if find_spec(peer.name)}
    if launcher:
        peers[Mallet.name] = Mallet(os.path.abspath(launcher), folder)
    if missing := [name for name in names if name not in peers]:
        print(f"Not installed, and left out: {', '.join(missing)}.")
    return {name: peers[name] for name in names if name in peers}
