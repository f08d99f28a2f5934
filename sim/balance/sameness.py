"""Spotting work that would be done twice, as when a sweep changes nothing that a command reads."""

from collections.abc import Hashable, Iterable
from typing import Any

from pydantic import BaseModel


def identity(value: Any) -> Hashable:
    """Equal only for values with the same content. One that cannot be hashed equals only itself."""
    if isinstance(value, BaseModel):
        return type(value), *(identity(getattr(value, name)) for name in type(value).model_fields)
    if isinstance(value, dict):
        return identity(list(value.items()))
    if isinstance(value, list | tuple):
        return tuple(map(identity, value))
    try:
        hash(value)
    except TypeError:
        return "object", id(value)
    return (value,)


def first_places(values: Iterable[Any]) -> list[int]:
    """For each value, the position of the first that is the same."""
    seen: dict[Hashable, int] = {}
    return [seen.setdefault(identity(value), at) for at, value in enumerate(values)]
