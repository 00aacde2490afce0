"""The findings as tables, for the terminal and the report alike."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from clir_topics.applications.inspection.annotation import pieces
from clir_topics.applications.inspection.findings import Findings
from clir_topics.evaluation.table_formats import format_table
from clir_topics.evaluation.tables import Cell, Number, Table

METHODS = {
    "gibbs": "Gibbs sampling",
    "variational": "variational inference",
    "hdp": "HDP",
    "plsa": "pLSA",
    "lsa": "LSA",
    "jointlda": "JointLDA",
    "muto": "MuTo",
    "pclsa": "PCLSA",
    "bitam": "BiTAM",
}
_MATCHES_SHOWN = 11
_GLOSS_WORDS = 5


def format_findings(findings: Findings) -> str:
    """Everything found. The topics come first, so that the figures stay on the screen."""
    parts = [format_table(_top_words(findings)), f"{summary(findings)}\n"]
    parts += [format_table(table) for table in quality(findings)]
    parts += [format_table(stability(findings))] if "stability" in findings else []
    parts += [format_table(sizes(findings))] if "num_topics" in findings else []
    for annotation in findings.get("texts", ()):
        marked = "".join(text if topic is None else f"{text}[{topic}]" for text, topic in pieces(annotation))
        table = legend(findings, annotation)
        parts.append(format_table(replace(table, note=f"{marked} {table.note}")))
    return "\n".join(parts).rstrip()


def summary(findings: Findings) -> str:
    model = findings["model"]
    method = METHODS.get(model["method"], model["method"])
    documents = f"{model['documents']:,} {'concatenated ' * model['concatenated']}documents"
    words = ", ".join(f"{count:,} {language} words" for language, count in model["words"].items())
    text = f"{model['num_topics']:,} topics by {method} on {documents}, over {words}."
    if len(sizes := model["members"]) > 1:
        text += f" The model holds sets of {', '.join(map(str, sizes))} topics; this is --member {model['member']}."
    return text


def quality(findings: Findings) -> Iterator[Table]:
    """Perplexity and mean coherence, where there was a corpus."""
    if rows := findings.get("perplexity"):
        note = "Half of each document's known words predict the other half; lower is better."
        if not all(row["held_out"] for row in rows):
            note += " Documents that the model was trained on flatter it: report only a held-out figure."
        yield Table(
            ["Language", "Documents", "Perplexity", "Predicted tokens", "Known words"],
            [
                [
                    row["language"],
                    f"{row['documents']:,} {'held out' if row['held_out'] else 'seen in training'}",
                    _number(row["perplexity"], ".1f"),
                    _number(row["predicted_tokens"], ","),
                    _number(row["known_share"], ".1%"),
                ]
                for row in rows
            ],
            note,
        )
    if "npmi" in findings:
        yield Table(
            ["Language", "NPMI"],
            [[name, _number(value, "z.3f")] for name, value in findings["npmi"].items()],
            "Mean coherence of each topic's top 10 words, from -1 (never together) through 0 (chance) to 1.",
        )


def stability(findings: Findings) -> Table:
    found = findings["stability"]
    matches = found["matches"]
    shown = np.unique(np.linspace(0, len(matches) - 1, _MATCHES_SHOWN).round().astype(int))
    language = next(code for code in findings["model"]["languages"] if code in matches[0]["other_words"])
    rows: list[list[Cell]] = [
        [
            _number(match["symmetric_kl"], ".2f"),
            _number(match["topic"], "d"),
            _gloss(findings["topics"][match["topic"]], language),
            _number(match["other_topic"], "d"),
            " ".join(match["other_words"][language][:_GLOSS_WORDS]),
        ]
        for match in (matches[rank] for rank in shown)
    ]
    note = (
        f"{len(rows)} of {len(matches):,} matches, evenly from best to worst. The median symmetric KL is "
        f"{found['median_matched']:.2f} bits for a match and {found['median_any_pair']:.2f} for any pair."
    )
    return Table(["KL", "Topic", "Words", "Its match", "Words"], rows, note)


def sizes(findings: Findings) -> Table:
    found = findings["num_topics"]
    rows: list[list[Cell]] = [
        [
            _number(each["num_topics"], "d"),
            Number(f"{each['held_out']:.4f}", each["num_topics"] == found["best_held_out"]),
            _number(np.exp(-each["held_out"]), ".1f"),
            Number(f"{each['marginal']:.4f}", each["num_topics"] == found["best_marginal"]),
        ]
        for each in found["curve"]
    ]
    note = (
        f"Log-likelihoods per token. The held-out one is best at K={found['best_held_out']}, "
        f"and the marginal one at K={found['best_marginal']}."
    )
    if {found["best_held_out"], found["best_marginal"]} & {found["curve"][end]["num_topics"] for end in (0, -1)}:
        note += " A best K at the end of the range may not be the peak: try beyond it."
    return Table(["K", "Held-out", "Perplexity", "Marginal (bound)"], rows, note)


def legend(findings: Findings, annotation: dict[str, Any]) -> Table:
    """The topics that a text's words took, commonest first."""
    numbers, times = np.unique([word["topic"] for word in annotation["words"]], return_counts=True)
    rows: list[list[Cell]] = [
        [_number(number, "d"), _number(count, "d"), _gloss(findings["topics"][number], annotation["language"])]
        for number, count in sorted(zip(numbers, times, strict=True), key=lambda pair: -pair[1])
    ]
    return Table(["Topic", "Tokens", "Top words"], rows, "" if rows else "The topics know none of these words.")


def _top_words(findings: Findings) -> Table:
    languages, any_junk = findings["model"]["languages"], any(topic["junk"] for topic in findings["topics"])
    rows: list[list[Cell]] = [
        [
            _number(topic["topic"], "d"),
            _number(topic["share"], ".2%"),
            *(_gloss(topic, language, None) for language in languages),
            *([topic["junk"] or ""] if any_junk else []),
        ]
        for topic in findings["topics"]
    ]
    return Table(["Topic", "Share", *languages, *["Junk"] * any_junk], rows)


def _gloss(topic: dict[str, Any], language: str, count: int | None = _GLOSS_WORDS) -> str:
    return " ".join(each["word"] for each in topic["words"][language][:count])


def _number(value: float | None, style: str) -> Number:
    return Number("-" if value is None else format(value, style))
