from __future__ import annotations

import html
import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import InvalidError, UnknownKeyError

Path = str | os.PathLike[str]
Numbers = float | Sequence[float] | NDArray[Any]
Setting = bool | str | Numbers | Mapping[int, Numbers] | os.PathLike[str] | None


def stages() -> dict[str, _core.StageInfo]:
    """The catalogue, by type."""
    return {stage.type: stage for stage in _core.stages()}


class Look:
    """A list of stages: empty, a built-in look, a file that `--look` takes, or a copy of another."""

    def __init__(self, source: Look | Path | None = None) -> None:
        self._look: _core.Look
        if source is None:
            self._look = _core.Look()
        elif isinstance(source, Look):
            self._look = _core.Look(source._look)
        else:
            self._look = _core.Look.load(os.fspath(source))

    @classmethod
    def load(
        cls,
        *files: Path,
        game: str | None = None,
        hour: float | None = None,
        grading: Path | None = None,
        value_id: int | None = None,
        screenshot: bool = False,
    ) -> Look:
        """As `tonemill import`: later files override earlier ones. The options also serve for one look."""
        package = None if grading is None else os.fspath(grading)
        look = cls()
        look._look = _core.Look.load_all(
            [os.fspath(file) for file in files],
            {"game": game, "hour": hour, "grading": package, "value_id": value_id, "screenshot": screenshot},
        )
        return look

    @classmethod
    def parse(cls, text: str, folder: Path = "") -> Look:
        """From a look file's text. The files that it names are relative to `folder`."""
        look = cls()
        look._look = _core.Look.parse(text, folder)
        return look

    def add(self, stage: str, /, **parameters: Setting) -> Look:
        """Adds a stage, as in `look.add("bloom", intensity=0.1)`, and returns the look.

        In a look that started empty the stage goes last, and in any other where it belongs. `before` or `after`
        overrules that with another stage's id, and `id` gives it one of its own.
        """
        return self._add(None, stage, parameters)

    def insert(self, index: int, stage: str, /, **parameters: Setting) -> Look:
        """As `add`, at a place among `ids`."""
        return self._add(index, stage, parameters)

    def _add(self, index: int | None, stage: str, parameters: dict[str, Setting]) -> Look:
        for key in ("id", "before", "after"):
            if key in parameters:
                stage += f' {key}="{parameters.pop(key)}"'
        changed = Look(self)  # So that a failure changes nothing.
        stage_id = (
            changed._look.add(stage) if index is None else changed._look.insert(self._place(index), stage)
        )
        # Text first, since a formula or a list of groups declares the other keys.
        for key, value in sorted(parameters.items(), key=lambda item: not isinstance(item[1], str)):
            changed[f"{stage_id}.{key}"] = value
        self._look = changed._look
        return self

    def move(self, stage_id: str, index: int) -> Look:
        """`index` is its place afterwards."""
        self._look.move(stage_id, self._place(index))
        return self

    def remove(self, stage_id: str) -> Look:
        self._look.remove(stage_id)
        return self

    def _place(self, index: int) -> int:
        return index if index >= 0 else max(len(self.ids) + index, 0)

    def __getitem__(self, name: str) -> bool | float | str | list[float] | None:
        """For a name such as "exposure.stops"."""
        try:
            return self._look.get(name)
        except InvalidError as error:
            raise UnknownKeyError(*error.args) from None

    def __setitem__(self, name: str, value: Setting) -> None:
        """A dictionary keys a number by frame, as in `look["exposure.stops"] = {1: 0, 48: 2}`."""
        if isinstance(value, Mapping):
            keys = (f"{frame}:{np.asarray(each, dtype=float).tolist()}" for frame, each in value.items())
            self._look.set(name, ",".join(keys))
        elif isinstance(value, os.PathLike):
            self._look.set(name, os.fspath(value))
        elif value is None or isinstance(value, bool | str):
            self._look.set(name, value)
        else:
            numbers = np.asarray(value, dtype=float)
            self._look.set(name, float(numbers) if numbers.ndim == 0 else [float(x) for x in numbers.flat])

    @property
    def ids(self) -> list[str]:
        """Of its stages, in order."""
        return self._look.ids()

    def save(self, path: Path, *, overwrite: bool = False) -> None:
        """Without `overwrite`, this replaces only a look that Tonemill wrote and nobody has changed."""
        self._look.save(path, overwrite)

    def save_over(
        self,
        base: Path,
        path: Path,
        *,
        game: str | None = None,
        hour: float | None = None,
        value_id: int | None = None,
        overwrite: bool = False,
    ) -> list[str]:
        """Into a copy of Corona's settings or of a game's draw parameters, and returns the report."""
        return self._look.save_over(base, path, {"game": game, "hour": hour, "value_id": value_id}, overwrite)

    def __copy__(self) -> Look:
        return Look(self)

    def __deepcopy__(self, memo: object) -> Look:
        return Look(self)

    def __reduce__(self) -> tuple[object, ...]:
        folder = os.getcwd()
        return Look.parse, (self._look.text(folder), folder)

    def __str__(self) -> str:
        return self._look.text("")

    def __repr__(self) -> str:
        return f"<Look: {', '.join(self.ids) or 'no stages'}>"

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self))}</pre>"


def core_look(look: Look | Path) -> _core.Look:
    return Look(look)._look
