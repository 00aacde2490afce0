"""The numbers behind `fused`, which `scripts/fitting` fits on judged collections and writes to fitted.json."""

from pathlib import Path

import orjson

PATH = Path(__file__).with_suffix(".json")
_NUMBERS = orjson.loads(PATH.read_bytes())

FITTED: dict[str, float] = _NUMBERS["constants"]
# What differs where queries and documents share a language, so that every match is sure.
IN_ONE_LANGUAGE: dict[str, float] = _NUMBERS["one_language"]
# By source and sign: see `sources.trust`.
COEFFICIENTS: dict[str, dict[str, float]] = _NUMBERS["trust"]
