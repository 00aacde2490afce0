"""The values that each kind of parameter may take, for the estimators and for `train` alike."""

from typing import Annotated

from msgspec import Meta

from clir_topics.limits import MAX_TOPICS

NumTopics = Annotated[int, Meta(ge=1, le=MAX_TOPICS)]
NumBlocks = Annotated[int, Meta(ge=1, le=256)]
Count = Annotated[int, Meta(ge=1, le=2**32 - 1)]
Whole = Annotated[int, Meta(ge=0, le=2**32 - 1)]
Share = Annotated[float, Meta(gt=0, le=1)]
# Within this range no product in a kernel overflows or vanishes in single precision.
Prior = Annotated[float, Meta(ge=1e-9, le=10**9)]
