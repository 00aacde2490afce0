"""The time of `--method jointlda` against that of BiLDA, on the same tokens with the same K and sweeps.

    python -m scripts.benchmarks.joint ALIGNED_FOLDER LANGUAGE DICTIONARY

The folder has <lang>.jsonl.gz. JointLDA is given the text as unaligned. Each time is all of `train` on a corpus
already read: for BiLDA with its lexicons, and for JointLDA with reading the dictionary. `iterations=1` shows how much
of that lies outside the sweeps.
"""

import time
from pathlib import Path

import click

from clir_topics import AlignedCorpus, train


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.argument("language")
@click.argument("dictionary", type=click.Path(exists=True, path_type=Path))
@click.option("--num-topics", default=1000)
def main(folder: Path, language: str, dictionary: Path, num_topics: int) -> None:
    corpus = AlignedCorpus.read({code: folder / f"{code}.jsonl.gz" for code in ("en", language)})
    print("| Method | Sweeps | Seconds | CPU seconds |\n| --- | --- | --- | --- |")
    for name, settings in ("gibbs", {}), ("jointlda", {"unaligned": True, "dictionary": dictionary}):
        for sweeps in (1, 100):
            wall, cpu = time.perf_counter(), time.process_time()
            train(corpus, num_topics, iterations=sweeps, **settings)
            print(f"| {name} | {sweeps} | {time.perf_counter() - wall:.1f} | {time.process_time() - cpu:.1f} |")


if __name__ == "__main__":
    main()
