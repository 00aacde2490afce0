"""Documents grouped by event or subject across languages, by agglomerative clustering."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from clir_topics.applications import distances
from clir_topics.applications.bcubed import BCubed, b_cubed
from clir_topics.applications.inputs import (
    Dictionaries,
    open_model,
    read_by_language,
    row_ids,
    with_dictionary,
    with_labels,
)
from clir_topics.applications.linkage import LINKAGES, merges
from clir_topics.corpus import Sources
from clir_topics.errors import InputError
from clir_topics.formats import write_table
from clir_topics.resources import require_memory
from clir_topics.storage.guard import StrPath
from clir_topics.training import Model

MEASURES = ("neighbours", "symmetric-kl", "js", "hellinger", "cosine", "euclidean")
_BYTES_PER_PAIR = 8  # two squares of float32. The measures on θ take float64


def cluster(
    model: Model,
    texts: Mapping[str, Sequence[str]],
    clusters: int | None = None,
    *,
    measure: str = "neighbours",
    linkage: str | None = None,
    dictionary: Dictionaries = None,
    threads: int | None = None,
) -> list[int]:
    """The cluster of each of `{language: texts}`, language after language, numbered from 1 as they appear.

    Every measure but "neighbours" compares θ, and goes with complete linkage unless told otherwise. Without
    `clusters`, the tree is cut where the clusters hold together best.
    """
    _check_dictionary(dictionary, measure)
    linkage = linkage or ("ward" if measure == "neighbours" else "complete")
    for name, value, known in (("measure", measure, MEASURES), ("linkage", linkage, LINKAGES)):
        if value not in known:
            raise InputError(f"there is no {name} {value!r} for clustering; choose from {', '.join(known)}")
    count = sum(map(len, texts.values()))
    if count < 2:
        raise InputError("clustering needs two documents or more; check the input")
    if clusters is not None and not 1 <= clusters <= count:
        raise InputError(f"{count} documents cannot form {clusters} clusters; give --clusters from 1 to {count}")
    needed = _BYTES_PER_PAIR * count**2 * (1 if measure == "neighbours" else 2)
    require_memory(needed, f"clustering {count:,} documents", "cluster fewer at a time")

    if measure == "neighbours":
        cosines = distances.centred_cosines(with_dictionary(model, dictionary), texts, threads)
        merged_by = distances.neighbour_distances(cosines, threads)
        judged_by = np.subtract(1, cosines, out=cosines)
    else:
        judged_by = distances.topic_distances(model, texts, measure, threads)
        merged_by = judged_by.copy()
    tree, groups = merges(merged_by, linkage), list(range(count))
    for gone, kept in tree[: count - (clusters or _most_cohesive(tree, judged_by))][::-1].tolist():
        groups[gone] = groups[kept]
    numbers: dict[int, int] = {}
    return [numbers.setdefault(group, len(numbers) + 1) for group in groups]


class Clustering(NamedTuple):
    """Each document's cluster by id. `b_cubed` is None unless the input has labels."""

    clusters: dict[str, int]
    b_cubed: BCubed | None


def cluster_files(
    model: Model | StrPath,
    input: Sources,
    output: StrPath | None = None,
    clusters: int | None = None,
    *,
    measure: str = "neighbours",
    linkage: str | None = None,
    dictionary: Dictionaries = None,
    encoding: str | None = None,
    threads: int | None = None,
) -> Clustering:
    """`cluster` the documents in `input`, and write (id, cluster) rows."""
    _check_dictionary(dictionary, measure)
    model = open_model(model, output, [input], dictionary, encoding)
    documents = read_by_language(model, input, encoding)
    texts = {language: [each.text for each in side] for language, side in documents.items()}
    groups = cluster(model, texts, clusters, measure=measure, linkage=linkage, threads=threads)
    result = dict(zip(row_ids(documents), groups, strict=True))
    if output is not None:
        write_table(output, result.items())
    judged, labels = with_labels(groups, documents)
    return Clustering(result, b_cubed(judged, labels) if labels else None)


def _check_dictionary(dictionary: Dictionaries, measure: str) -> None:
    if dictionary and measure != "neighbours":
        raise InputError(f"--dictionary does not apply to --measure {measure}; leave it out")


def _most_cohesive(tree: np.ndarray, apart: np.ndarray) -> int:
    """The number of clusters that maximises Σ_C (how much closer than usual C's pairs are, in all) / √|C|.

    Without the root a few loose clusters win. The silhouette errs the other way, and splits a broad subject
    into its near-duplicates. `apart` is used up: a cluster's last row comes to hold the sum of its rows.
    """
    np.fill_diagonal(apart, 0)
    usual = apart.sum(axis=1, dtype=float) / len(tree)
    usual -= usual.mean() / 2
    groups = {leaf: (np.array([leaf]), 0.0) for leaf in range(len(apart))}
    gains = [0.0]
    for gone, kept in tree.tolist():
        (left, left_sum), (right, right_sum) = groups.pop(gone), groups[kept]
        expected = usual[left].sum() * len(right) + usual[right].sum() * len(left)
        total = left_sum + right_sum + expected - apart[gone, right].sum(dtype=float)
        apart[kept] += apart[gone]
        groups[kept] = np.concatenate([left, right]), total
        before = left_sum / len(left) ** 0.5 + right_sum / len(right) ** 0.5
        gains.append(total / (len(left) + len(right)) ** 0.5 - before)
    return len(apart) - int(np.cumsum(gains).argmax())
