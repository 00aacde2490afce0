"""The topics measured against a corpus: perplexity, coherence, top documents and the best K."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from clir_topics.applications.inspection.member import Member
from clir_topics.applications.inspection.texts import Texts
from clir_topics.corpus import AlignedCorpus
from clir_topics.models.diagnostics.coherence import Side, coherence
from clir_topics.models.diagnostics.perplexity import complete_documents
from clir_topics.models.diagnostics.selection import Candidate, assess
from clir_topics.models.diagnostics.words import top_words
from clir_topics.models.inference import infer
from clir_topics.models.topics import Mixtures
from clir_topics.progress import progress_bar
from clir_topics.training import TrainingSettings
from clir_topics.training.defaults import CorpusSize
from clir_topics.training.topic_words import choose_topic_rows, training_counts

COHERENCE_WORDS = 10
_TOP_DOCUMENTS = 5

TopDocuments = list[list[tuple[str, float]]]


def top_documents(mixtures: Mixtures, ids: Sequence[str]) -> TopDocuments:
    """For each topic, the documents of which it takes the largest share, with that share."""
    return [
        [(ids[row], float(weight)) for row, weight in zip(rows, mixtures.dense(rows)[:, topic], strict=True)]
        for topic, rows in enumerate(top_words(mixtures.weights, _TOP_DOCUMENTS))
    ]


@dataclass(frozen=True)
class Reference:
    """A corpus in some of the member's languages, read as the model reads."""

    member: Member
    corpus: AlignedCorpus
    texts: Texts
    seed: int
    threads: int | None

    @classmethod
    def of(cls, member: Member, texts: Texts, seed: int, threads: int | None) -> "Reference":
        model = member.model
        corpus = AlignedCorpus.from_texts(texts, analyzers=model.analyzers.values())
        for language, vocabulary in corpus.vocabularies.items():
            model.require_known(vocabulary.counts, vocabulary.terms, language)
        return cls(member, corpus, texts, seed, threads)

    def perplexities(self) -> list[dict[str, Any]]:
        """For each language, one figure for the held-out documents and one for any seen in training."""
        model, topics, rows = self.member.model, self.member.topics, []
        # A document is not held out if training saw its counterpart, which shares its topics.
        seen = np.any(
            [model.trained_on(self.corpus, code) & (side.lengths > 0) for code, side in self.corpus.tokens.items()],
            axis=0,
        )
        for language in self.texts if topics.is_probabilistic else ():
            counts, tokens = self.member.counts(self.corpus, language), self.corpus.tokens[language]
            for held_out, chosen in ((True, ~seen), (False, seen)):
                part = counts[chosen]
                result = complete_documents(topics, part, model.side(language), seed=self.seed, threads=self.threads)
                if result.tokens:
                    rows.append({
                        "language": language,
                        "held_out": held_out,
                        "perplexity": result.perplexity,
                        "documents": int(np.count_nonzero(tokens.lengths[chosen])),
                        "predicted_tokens": result.tokens,
                        "known_share": float(part.sum() / tokens.lengths[chosen].sum()),
                    })  # fmt: skip
        return rows

    def coherences(self) -> dict[str, np.ndarray]:
        """Each topic's NPMI in each language, such as "en", and across each aligned pair, such as "en-nl"."""
        sides = {
            language: Side(self.member.counts(self.corpus, language), self.member.top_rows(language, COHERENCE_WORDS))
            for language in self.texts
        }
        within = {language: coherence(side) for language, side in sides.items()}
        pairs = [(a, b) for a, b in combinations(sides, 2) if self.texts[a].keys() & self.texts[b].keys()]
        return within | {f"{a}-{b}": coherence(sides[a], sides[b]) for a, b in pairs}

    def top_documents(self, language: str) -> TopDocuments:
        counts, side = self.member.counts(self.corpus, language), self.member.model.side(language)
        mixtures = infer(self.member.topics, counts, side, threads=self.threads)
        return top_documents(mixtures, self.corpus.ids)

    def candidates(self, sizes: Sequence[int]) -> list[Candidate]:
        """Gibbs fits of each size. Unless the user fixed a prior they are learned, lest they decide K."""
        trained = self.member.model.settings
        priors = {name: trained[name] for name in ("alpha", "beta") if trained[name] is not None}
        asked = TrainingSettings(sorted(set(sizes)), seed=self.seed, learn_priors=not priors, **priors)
        pruning = trained["min_documents"], trained["max_document_share"]
        rows = choose_topic_rows(self.corpus, *pruning, trained["concatenate"])
        counts = training_counts(self.corpus, rows, trained["concatenate"])
        size = CorpusSize(
            len(self.corpus), sum(len(side.ids) for side in self.corpus.tokens.values()) // len(self.texts)
        )
        samplers, candidates = asked.resolved(size).estimators(size), []
        with progress_bar("Trying each K", "fits", len(samplers)) as bar:
            while samplers:  # each is let go once judged, with its topics
                candidates.append(assess(samplers.pop(0).set_params(n_jobs=self.threads), counts, self.seed))
                bar.update()
        return candidates
