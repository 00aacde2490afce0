"""Values checked against their declared types by msgspec, with each mistake told in one line."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import is_dataclass
from difflib import get_close_matches
from functools import cache
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import msgspec
from msgspec import inspect

from clir_topics.errors import InputError

_NOUNS: dict[type, str] = {
    inspect.BoolType: "true or false",
    inspect.IntType: "a whole number",
    inspect.FloatType: "a number",
    inspect.StrType: "text",
}
_BOUNDS = {"ge": "from", "gt": "above", "le": "up to", "lt": "below"}


def checked(value: Any, kind: Any, name: str = "", spell: Callable[[str], str] = str) -> Any:
    """`value` as the type `kind`: anything that msgspec converts to, such as a dataclass or a `Struct`.

    A refusal names the innermost wrong part by its dotted path from `name`, as `spell` writes it. Unknown
    fields are refused at any depth. numpy's numbers and arrays count as Python's.
    """
    value = value.tolist() if hasattr(value, "tolist") else list(value) if isinstance(value, range) else value
    for arm in get_args(kind) if get_origin(kind) in (Union, UnionType) else [kind]:
        value = _with_checked_parts(value, arm, name, spell)
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        if isinstance(error.__cause__, InputError):
            raise (InputError(f"{spell(name)}: {error.__cause__}") if name else error.__cause__) from None
        raise InputError(f"{spell(name)} is {value!r:.80}; give {_wanted(inspect.type_info(kind))}") from None


def check_fields(settings: Any, spell: Callable[[str], str] = str) -> None:
    """For a frozen dataclass's `__post_init__`: put each field through `checked`."""
    for name, kind in _fields(settings.__class__).items():
        object.__setattr__(settings, name, checked(getattr(settings, name), kind, name, spell))


def flag(name: str) -> str:
    """A setting's name as the command line spells it."""
    return "--" + name.replace("_", "-")


def suggest(word: str, offered: Collection[str]) -> str:
    """The remedy for a name that is not among those `offered`."""
    close = get_close_matches(word.lower(), list(offered), n=1, cutoff=0.7)
    return f"did you mean {close[0]}?" if close else f"choose from {', '.join(offered)}"


def _with_checked_parts(value: Any, kind: Any, name: str, spell: Callable[[str], str]) -> Any:
    """Parts go first, since msgspec's own error names neither a wrong value nor its key in a dict."""

    def inside(key: str) -> str:
        return f"{name}.{key}" if name else key

    if hasattr(kind, "__metadata__"):
        kind = kind.__origin__
    if isinstance(value, Mapping) and (is_dataclass(kind) or hasattr(kind, "__struct_fields__")):
        fields = {field.encode_name: field for field in inspect.type_info(kind).fields}  # type: ignore[attr-defined]
        for key in value:
            if key not in fields:
                raise InputError(f"there is no setting {inside(key)}; {suggest(str(key), fields)}")
        for key, field in fields.items():
            if field.required and key not in value:
                raise InputError(f"{spell(inside(key))} is missing; give {_wanted(field.type)}")
        return {key: checked(part, _fields(kind)[fields[key].name], inside(key), spell) for key, part in value.items()}
    if isinstance(value, Mapping) and get_origin(kind) in (dict, Mapping):
        return {key: checked(part, get_args(kind)[1], inside(key), spell) for key, part in value.items()}
    if isinstance(value, list | tuple) and (len(items := get_args(kind)) == 1 or ... in items):
        return [checked(part, items[0], name, spell) for part in value] if _is_list(kind) else value
    return value


@cache
def _fields(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind, include_extras=True)
    return {field.name: hints[field.name] for field in inspect.type_info(kind).fields}  # type: ignore[attr-defined]


def _is_list(kind: Any) -> bool:
    return isinstance(inspect.type_info(kind), inspect.CollectionType)


def _wanted(kind: Any) -> str:
    """What values a msgspec type takes, in words."""
    match kind:
        case inspect.Metadata():
            return _wanted(kind.type)
        case inspect.UnionType():
            return ", or ".join(_wanted(arm) for arm in kind.types if not isinstance(arm, inspect.NoneType))
        case inspect.LiteralType():
            return f"one of {', '.join(map(str, kind.values))}"
        case inspect.CollectionType():
            return f"a list of {kind.min_length} or more" if kind.min_length else "a list"
    limits = [f"{word} {at:,}" for key, word in _BOUNDS.items() if (at := getattr(kind, key, None)) is not None]
    return " ".join([_NOUNS.get(type(kind), "a table"), *limits])
