"""Python's values, as the options of `tonemill render` take them."""

from __future__ import annotations

import difflib
import operator
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from . import _core


def _text(value: Any) -> str:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(_text, value))
    return str(value)


def _texts(value: Any) -> list[str]:
    if isinstance(value, Mapping):
        return [f"{key}={_text(each)}" for key, each in value.items()]
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [_text(each) for each in value]
    return [_text(value)]


_CONVERSIONS: dict[str, Callable[[Any], object]] = {
    "text": _text,
    "texts": _texts,
    "number": float,
    "integer": operator.index,
    "flag": bool,
}
_JOINTS_OF_PAIRS = {"size": "x", "shard": "/"}
KINDS = _core.option_kinds()
OPTIONS_OF_AN_OUTPUT = (
    "size",
    "depth",
    "no_dither",
    "alpha",
    "quality",
    "codec",
    "output_space",
    "background",
    "dpi",
    "keep_layers",
    "keep_location",
    "burn_in",
    "peak_nits",
    "format",
)


def converted(options: Mapping[str, object], known: Iterable[str] = KINDS) -> dict[str, object]:
    """None is as if the option were not given."""
    result: dict[str, object] = {}
    for name, value in options.items():
        if name not in known:
            near = difflib.get_close_matches(name, list(known), 1)
            raise TypeError(f"there is no option '{name}'" + (f"; did you mean '{near[0]}'?" if near else ""))
        if name in _JOINTS_OF_PAIRS and isinstance(value, tuple | list):
            result[name] = _JOINTS_OF_PAIRS[name].join(map(str, value))
        elif value is not None:
            result[name] = _CONVERSIONS[KINDS[name]](value)
    return result
