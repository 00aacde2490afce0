"""The topic browser: one offline page."""

from pathlib import Path
from typing import Any

import numpy as np
from markupsafe import Markup
from matplotlib.ticker import MaxNLocator

from clir_topics.applications.inspection import tables
from clir_topics.applications.inspection.annotation import pieces
from clir_topics.applications.inspection.findings import Findings
from clir_topics.applications.inspection.member import Member
from clir_topics.applications.inspection.texts import Texts
from clir_topics.applications.inspection.word_forms import searchable_words
from clir_topics.evaluation.figures import COLOURS, inline_svg, new_figure, series_style
from clir_topics.evaluation.page import write_page
from clir_topics.models.diagnostics.stability import Matching
from clir_topics.storage.guard import StrPath

_TEMPLATE = Path(__file__).with_name("templates") / "browser.html"
_HEAT_MAP_RANKS = 100
_MOST_CHARACTERS = 8_000_000  # of all documents together
_LEAST_CHARACTERS = 300  # of each
_OBJECTIVES = {
    "gibbs": "log P(words, assignments) per token",
    "hdp": "log P(words | assignments) per token",
    "plsa": "Log-likelihood per token",
    "variational": "Variational bound per token",
}


def write_report(path: StrPath, findings: Findings, member: Member, texts: Texts, matching: Matching | None) -> None:
    objective = _OBJECTIVES.get(member.topics.method, "The objective per token")
    has_trace = member.topics.is_probabilistic and findings["trace"]
    choice = findings.get("num_topics")
    write_page(
        path,
        _TEMPLATE,
        findings=findings,
        data=_browser_data(findings),
        details={
            "vocabularies": [searchable_words(member, language) for language in member.model.languages],
            "documents": _documents(findings, texts),
        },
        tables=tables,
        pieces=pieces,
        trace=has_trace and _trace(np.array(findings["trace"]), objective),
        heat_map=matching and _heat_map(matching),
        curve=choice and _curve(choice),
    )


def _browser_data(findings: Findings) -> dict[str, Any]:
    """The topics in few bytes: rounded, and without keys."""
    matches = {match["topic"]: match for match in findings.get("stability", {}).get("matches", ())}
    languages = findings["model"]["languages"]
    topics = [
        {
            "share": topic["share"],
            "junk": topic["junk"],
            "words": [
                [(each["word"], round(each["weight"], 4)) for each in topic["words"][code]] for code in languages
            ],
            "npmi": topic.get("npmi", {}),
            "documents": {
                code: [(each["id"], round(each["weight"], 3)) for each in side]
                for code, side in topic.get("documents", {}).items()
            },
            "match": matches.get(topic["topic"]),
        }
        for topic in findings["topics"]
    ]
    return {"languages": languages, "npmi": list(findings.get("npmi", ())), "topics": topics}


def _documents(findings: Findings, texts: Texts) -> list[tuple[str, dict[str, str]]]:
    """Each top document in every language that has it. The longest are cut, so that the page stays small."""
    sides = [side for topic in findings["topics"] for side in topic.get("documents", {}).values()]
    ids = dict.fromkeys(each["id"] for side in sides for each in side)
    most = max(_LEAST_CHARACTERS, _MOST_CHARACTERS // (len(ids) * len(texts) or 1))

    def cut(text: str) -> str:
        return text if len(text) <= most else f"{text[:most]} […]"

    return [(id, {code: cut(side[id]) for code, side in texts.items() if side.get(id)}) for id in ids]


def _trace(trace: np.ndarray, objective: str) -> Markup:
    with new_figure(5.6, 3.2) as figure:
        axes = figure.subplots()
        axes.plot(*trace.T, color=COLOURS[0], marker="o" if len(trace) <= 40 else "", markersize=3)
        axes.set(xlabel="Iteration", ylabel=objective)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        return inline_svg(figure)


def _heat_map(matching: Matching) -> Markup:
    rows, columns = matching.distances.shape
    step = -(-min(rows, columns) // _HEAT_MAP_RANKS)  # a diagonal thinner than a pixel cannot be seen
    shown = matching.ordered()[::step, ::step]
    with new_figure(5.6, 4.6) as figure:
        axes = figure.subplots()
        image = axes.imshow(shown, cmap="Blues_r", vmin=0, aspect="auto", extent=(0, columns, rows, 0))
        axes.set_title(f"One rank in {step}" if step > 1 else "")
        axes.set(xlabel="The compared topics, by rank of match", ylabel="These topics, by rank of match")
        axes.grid(False)
        axes.locator_params(integer=True)
        figure.colorbar(image, label="Symmetric KL (bits)")
        return inline_svg(figure)


def _curve(choice: dict[str, Any]) -> Markup:
    sizes = [each["num_topics"] for each in choice["curve"]]
    titles = {"held_out": "Held-out likelihood", "marginal": "Marginal likelihood (lower bound)"}
    with new_figure(9, 3.2) as figure:
        for position, (axes, name) in enumerate(zip(figure.subplots(1, 2), titles, strict=True)):
            axes.plot(sizes, [each[name] for each in choice["curve"]], **series_style(position))
            axes.axvline(choice[f"best_{name}"], color=COLOURS[position], linestyle=":")
            axes.set(title=titles[name], xscale="log", xlabel="Topics", ylabel="Log per token")
            axes.set_xticks(sizes, map(str, sizes))
            axes.minorticks_off()
        return inline_svg(figure)
