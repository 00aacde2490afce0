"""A scorer's name and the values of all its parts' settings, under the flat names that users see."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any, TypeVar

import orjson

from clir_topics.errors import InputError
from clir_topics.formats.text import read_text
from clir_topics.retrieval.parameters import Parameters
from clir_topics.retrieval.presets import PRESETS, Preset
from clir_topics.retrieval.profile import Profile
from clir_topics.storage.atomic import atomic_file
from clir_topics.storage.guard import StrPath
from clir_topics.validation import checked, suggest

Part = TypeVar("Part", bound=Parameters)


@dataclass(frozen=True, init=False)
class Settings:
    """Each setting is an attribute. Those that are not given have the scorer's defaults."""

    scorer: str
    values: dict[str, Any]

    def __init__(self, scorer: str = "unigram", values: Mapping[str, Any] | None = None, **changes: Any) -> None:
        preset = _preset(scorer)
        given, kinds = {**preset.defaults(Profile()), **(values or {}), **changes}, preset.kinds
        for name in given.keys() - kinds.keys():
            if any(name in other.kinds for other in PRESETS.values()):
                raise _ignored(name, scorer)
            raise InputError(f"{name!r} is no setting; {suggest(name, list(map(_shown, kinds)))}")
        object.__setattr__(self, "scorer", scorer)
        object.__setattr__(self, "values", {name: checked(given[name], kinds[name], _shown(name)) for name in kinds})

    @classmethod
    def choose(
        cls, saved: "Settings | StrPath | None" = None, profile: Profile | None = None, /, **changes: Any
    ) -> "Settings":
        """A scorer's settings for a collection, then those `saved` by `tune`, then the `changes` that are not None."""
        changes = {_known_as(name): value for name, value in changes.items() if value is not None}
        if isinstance(changes.get("feedback"), bool) and not changes.pop("feedback"):  # True keeps the scorer's weight
            changes["feedback"] = 0
        scorer, profile = changes.pop("scorer", None), profile or Profile()
        if saved is None:
            saved = cls(scorer := scorer or "fused", _preset(scorer).defaults(profile))
        elif not isinstance(saved, Settings):
            saved = cls._read(saved, scorer, profile)
        if scorer not in (None, saved.scorer):
            raise InputError(f"these settings are for {saved.scorer}, not {scorer}; leave out --scorer")
        chosen = cls(saved.scorer, saved.values, **changes)
        if idle := changes.keys() & chosen.idle:
            raise _ignored(min(idle), chosen.scorer)
        return chosen

    def __getattr__(self, name: str) -> Any:
        if name not in self.__dict__.get("values", ()):
            raise AttributeError(name)
        return self.values[name]

    def __hash__(self) -> int:
        return hash((self.scorer, *self.values.values()))

    @property
    def preset(self) -> Preset:
        return PRESETS[self.scorer]

    @property
    def idle(self) -> set[str]:
        """The settings that these values leave without effect."""
        names = {name for part in self.preset.parts for name in self.part(part).idle()}
        return names | self.preset.sources.weights.keys() if "sources" in names else names

    def uses(self, name: str) -> bool:
        """Whether a source or other weight, such as "dictionary" or "translated", counts for anything."""
        return bool(self.values.get(name)) and name not in self.idle

    @property
    def needs_topics(self) -> bool:
        """Whether these settings ask for a model's topics. `fused` uses them only if the index has some."""
        return self.values.get("lambda_", 1) < 1

    def part(self, kind: type[Part]) -> Part:
        return kind(**{field.name: self.values[field.name] for field in fields(kind)})

    def as_dict(self) -> dict[str, Any]:
        return {"scorer": self.scorer} | {_shown(name): value for name, value in self.values.items()}

    def as_json(self) -> str:
        return orjson.dumps(self.as_dict(), option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()

    def save(self, path: StrPath) -> None:
        with atomic_file(path) as file:
            file.write(self.as_json())

    @classmethod
    def _read(cls, path: StrPath, scorer: str | None, profile: Profile) -> "Settings":
        values = {_known_as(name): value for name, value in read_settings(path)["settings"].items()}
        try:
            scorer = values.pop("scorer", scorer or "fused")
            preset = _preset(scorer)
            # Version 0.1.0 wrote every scorer's settings, with `blend`, and with `shared` at 1 where it was unused.
            # Those that this scorer lacks are passed over, as long as the file leaves them neutral.
            parts = (part for other in PRESETS.values() for part in other.parts)
            neutral = {field.name: field.default for part in parts for field in fields(part)} | {"shared": 1}
            values = {
                name: value
                for name, value in values.items()
                if name in preset.kinds or (name != "blend" and value != neutral.get(name, 0))
            }
            return cls(scorer, preset.defaults(profile) | values)
        except InputError as error:
            raise InputError(str(error), path) from None


class _Scorers(Mapping[str, Settings]):
    """Each scorer's settings for a usual collection."""

    def __getitem__(self, scorer: str) -> Settings:
        return Settings(scorer, PRESETS[scorer].defaults(Profile()))

    def __iter__(self) -> Iterator[str]:
        return iter(PRESETS)

    def __len__(self) -> int:
        return len(PRESETS)


SCORERS = _Scorers()


def read_settings(path: StrPath) -> dict[str, Any]:
    """A run's sidecar, or a file of settings as if it were one that holds nothing else."""
    try:
        content = orjson.loads(read_text(path))
    except orjson.JSONDecodeError as error:
        raise InputError(f"this is not JSON ({error.msg}); mend it", path, error.lineno) from None
    if not (isinstance(content, dict) and isinstance(content.get("settings", {}), dict)):
        raise InputError('expected settings such as {"mu": 500}, as `tune` writes them', path)
    return content if "settings" in content else {"settings": content}


def _preset(scorer: Any) -> Preset:
    if not isinstance(scorer, str) or scorer not in PRESETS:
        raise InputError(f"{scorer!r} is no scorer; use one of {', '.join(PRESETS)}")
    return PRESETS[scorer]


def _ignored(name: str, scorer: str) -> InputError:
    return InputError(f"the scorer {scorer} ignores {_shown(name)} here; leave it out, or choose another scorer")


def _known_as(name: str) -> str:
    return "lambda_" if name == "lambda" else name


def _shown(name: str) -> str:
    return name.rstrip("_")
