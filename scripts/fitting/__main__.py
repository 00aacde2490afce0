"""Fit the numbers behind `fused`, and write them to clir_topics/retrieval/fitted.json.

    python -m scripts.fitting DATA --work FOLDER [--held-out]

DATA and FOLDER are those of `scripts.benchmarks.quality`. The pools of documents, and where the steps start, come from
the numbers that the file has now: after a large change to a source, run it twice.
"""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import click
import orjson

from clir_topics.retrieval.fitted import FITTED, IN_ONE_LANGUAGE, PATH
from clir_topics.retrieval.sources.trust import TRUST, Signs
from scripts.fitting.cases import Cases, Search, mean_average_precision, weights
from scripts.fitting.first_ranking import Coefficients, Constants, fit
from scripts.fitting.pools import Pools, pools_of
from scripts.fitting.steps import after_feedback, climb

OF_FEEDBACK = (
    "feedback",
    "neighbours",
    *(f"feedback_{own}" for own in ["documents", "words", "smoothing", "sharpness", "keeps", "length"]),
)


@cache
def pools(search: Search) -> Pools:
    return pools_of(search.searcher(), *search.topics)


def fitted_on(searches: Sequence[Search]) -> tuple[Constants, Coefficients]:
    return fit(list(zip(map(pools, searches), weights(searches), strict=True)))


def fit_across(searches: Sequence[Search]) -> None:
    constants, trust = fitted_on(searches)
    FITTED.update(constants)
    TRUST.update(trust)


def hold_out(cases: Cases) -> None:
    for search in cases.across:
        pools(search)
    for name in dict.fromkeys(search.collection for search in cases.out_of_domain):
        fit_across([search for search in cases.across if search.collection != name])
        for search in cases.out_of_domain:
            if search.collection == name:
                print(f"{search.case.name}, fitted without {name}: {mean_average_precision(search):.3f}", flush=True)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--work", type=click.Path(path_type=Path), required=True)
@click.option(
    "--held-out", is_flag=True, help="Write nothing. Fit the first ranking without each collection, and test on it."
)
def main(data: Path, work: Path, held_out: bool) -> None:
    cases = Cases(data, work)
    if held_out:
        return hold_out(cases)
    fit_across(cases.across)
    IN_ONE_LANGUAGE.update({name: value for name, value in fitted_on(cases.within)[0].items() if name != "sharpening"})
    climb(OF_FEEDBACK, list(map(after_feedback, cases.with_feedback)))
    climb(["feedback_topics"], list(map(after_feedback, cases.with_own_topics)))
    climb(["translated"], [partial(mean_average_precision, search) for search in cases.translated])
    trust = {name: Signs(*own.tolist())._asdict() for name, own in TRUST.items()}
    numbers = {"constants": FITTED, "one_language": IN_ONE_LANGUAGE, "trust": trust}
    PATH.write_bytes(orjson.dumps(numbers, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))


if __name__ == "__main__":
    main()
