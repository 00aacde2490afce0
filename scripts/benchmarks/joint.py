"""The time of `--method jointlda` against that of BiLDA, on the same tokens with the same K and sweeps.

    python -m scripts.benchmarks.joint ALIGNED_FOLDER LANGUAGE DICTIONARY

The folder has <lang>.jsonl.gz. JointLDA is given the text as unaligned. The whole time is all of `train` on a corpus
already read: for BiLDA with its lexicons, and for JointLDA with reading the dictionary. The sweeps' time is that, less
the time of a run of one sweep. Kernels are compiled beforehand.
"""

import time
from pathlib import Path
from typing import Any

import click
import numpy as np

from clir_topics import AlignedCorpus, train

SWEEPS = 100


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.argument("language")
@click.argument("dictionary", type=click.Path(exists=True, path_type=Path))
@click.option("--num-topics", default=1000)
def main(folder: Path, language: str, dictionary: Path, num_topics: int) -> None:
    corpus = AlignedCorpus.read({code: folder / f"{code}.jsonl.gz" for code in ("en", language)})

    def seconds(sweeps: int, **settings: Any) -> np.ndarray:
        wall, cpu = time.perf_counter(), time.process_time()
        train(corpus, num_topics, iterations=sweeps, **settings)
        return np.array([time.perf_counter() - wall, time.process_time() - cpu])

    rows = {}
    for name, settings in ("gibbs", {}), ("jointlda", {"unaligned": True, "dictionary": dictionary}):
        _, one, whole = (seconds(sweeps, **settings) for sweeps in (1, 1, SWEEPS))
        rows[name] = np.concatenate([whole, whole - one])
    rows["jointlda over gibbs"] = rows["jointlda"] / rows["gibbs"]
    print("| Method | Whole, s | CPU s | Sweeps, s | CPU s |\n" + "| --- " * 5 + "|")
    for name, values in rows.items():
        print("| {} | {:.2f} | {:.2f} | {:.2f} | {:.2f} |".format(name, *values))


if __name__ == "__main__":
    main()
