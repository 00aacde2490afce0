"""Make any number of distinct, synthetic documents from a real collection, for measuring speed and memory.

    python -m scripts.benchmarks.synthetic DATA/europarl/train/fr.jsonl.gz FOLDER --documents 190000

A document joins two nearby runs of real sentences, and has the length of a real document. Its rare words are
drawn anew from an endless Zipf tail, so the vocabulary keeps growing by the source's own Heaps exponent.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import click
import numpy as np
import orjson

from clir_topics.formats import read_documents
from clir_topics.storage.atomic import atomic_folder

_WORD = re.compile(r"[^\W\d_]+")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_SYLLABLES = [consonant + vowel for consonant in "bcdfgjklmnprstvz" for vowel in "aiou"]
_RARE = 10
_NEARBY_SENTENCES = 300
_FILES = 20
_BATCH = 1000


class Source:
    """Real sentences with a slot in place of each rare word, and the tail from which slots are filled."""

    def __init__(self, texts: list[str]) -> None:
        counts = Counter(word for text in texts for word in _WORD.findall(text))
        self.words = [word for word, _ in counts.most_common()]
        self.common = sum(count > _RARE for count in counts.values())
        # Where vocabulary grows as tokens ** β, a share β of the words has been seen just once.
        self.heaps_exponent = sum(count == 1 for count in counts.values()) / len(counts)
        slots = {word: "%s" if count <= _RARE else word for word, count in counts.items()}
        documents = [
            _SENTENCE_END.split(_WORD.sub(lambda word: slots[word[0]], text.replace("%", "‰"))) for text in texts
        ]
        self.sentences = [sentence for document in documents for sentence in document]
        self.lengths = np.array([len(document) for document in documents])

    def texts(self, seed: int) -> Iterator[str]:
        """Distinct texts without end."""
        random, seen = np.random.default_rng(seed), set()
        words = self._rare_words(random)
        while True:
            lengths = np.maximum(2, random.choice(self.lengths, _BATCH))
            splits = random.integers(1, lengths)
            firsts = random.integers(0, len(self.sentences), _BATCH)
            seconds = (firsts + random.integers(1, _NEARBY_SENTENCES, _BATCH)) % len(self.sentences)
            for length, split, first, second in np.column_stack([lengths, splits, firsts, seconds]).tolist():
                runs = self.sentences[first : first + split] + self.sentences[second : second + length - split]
                template = " ".join(runs)
                text = template % tuple(islice(words, template.count("%")))
                if hash(text) not in seen:
                    seen.add(hash(text))
                    yield text.replace("‰", "%")

    def _rare_words(self, random: np.random.Generator) -> Iterator[str]:
        """Ranks past the common words, with probability ∝ rank ** (-1 / β): real words, then coined ones."""
        while True:
            ranks = self.common * (1 + random.pareto(1 / self.heaps_exponent - 1, 100_000))
            for rank in np.minimum(ranks, 2.0**62).astype(np.int64).tolist():
                yield self.words[rank] if rank < len(self.words) else _coined(rank)


def _coined(rank: int) -> str:
    """The rank in base 64, as syllables. The last letter keeps stemmers from merging the words."""
    return "".join(_SYLLABLES[(rank >> shift) & 63] for shift in range(0, rank.bit_length(), 6)) + "k"


def write_collection(source: Path, output: Path, documents: int, seed: int = 0) -> None:
    """Write several JSONL files, since Pyserini's indexer gives each thread a file."""
    texts = Source([document.text for document in read_documents(source)]).texts(seed)
    with atomic_folder(output, False, lambda folder: False) as draft:
        for part, numbers in enumerate(np.array_split(np.arange(documents), min(_FILES, documents))):
            with open(draft / f"synthetic-{part:02}.jsonl", "wb") as stream:
                for number, text in zip(numbers.tolist(), texts, strict=False):
                    record = {"id": f"synthetic-{number:07}", "contents": text, "label": "synthetic"}
                    stream.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))


@click.command(help=__doc__)
@click.argument("source", type=click.Path(path_type=Path))
@click.argument("output", type=click.Path(path_type=Path))
@click.option("--documents", type=click.IntRange(min=1), default=190_000, show_default=True)
@click.option("--seed", type=int, default=0, show_default=True)
def main(source: Path, output: Path, documents: int, seed: int) -> None:
    write_collection(source, output, documents, seed)
    click.echo(f"Wrote {documents:,} synthetic documents to {output}.")


if __name__ == "__main__":
    main()
