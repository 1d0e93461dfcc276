"""Turns HDR light into the picture on a screen.

An image is a NumPy array of height x width x 3 or 4. Floats hold linear Rec.709 light with premultiplied
alpha, and integers sRGB codes with straight alpha. Every failure of the engine is a `tonemill.Error`.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._core import Error, FrameState, ParameterInfo, StageInfo, looks

__all__ = [
    "Error",
    "FrameState",
    "Look",
    "ParameterInfo",
    "PreparedLook",
    "StageInfo",
    "bake",
    "looks",
    "read",
    "render",
    "shader",
    "stages",
    "write",
    "write_shader",
]
__version__ = _core.version()

Path = str | os.PathLike[str]
Setting = bool | float | str | Sequence[float] | NDArray[Any] | os.PathLike[str] | None


def stages() -> dict[str, StageInfo]:
    """The catalogue, by type."""
    return {stage.type: stage for stage in _core.stages()}


class Look:
    """A list of stages: empty, a built-in look, a file that `--look` takes, or a copy of another."""

    def __init__(self, source: Look | Path | None = None) -> None:
        if source is None:
            self._look = _core.Look()
        elif isinstance(source, Look):
            self._look = _core.Look(source._look)
        else:
            self._look = _core.Look.load(os.fspath(source))

    @classmethod
    def parse(cls, text: str, folder: Path = "") -> Look:
        """From a look file's text. The files that it names are relative to `folder`."""
        look = cls()
        look._look = _core.Look.parse(text, folder)
        return look

    def add(self, stage: str, /, **parameters: Setting) -> Look:
        """Appends a stage, as in `look.add("bloom", intensity=0.1)`, and returns the look."""
        changed = Look(self)
        stage_id = changed._look.add(stage)
        for key, value in parameters.items():
            changed[f"{stage_id}.{key}"] = value
        self._look = changed._look
        return self

    def __getitem__(self, name: str) -> bool | float | str | list[float] | None:
        """For a name such as "exposure.stops"."""
        return self._look.get(name)

    def __setitem__(self, name: str, value: Setting) -> None:
        if isinstance(value, os.PathLike):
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

    def save(self, path: Path) -> None:
        self._look.save(path)

    def __str__(self) -> str:
        return self._look.text("")


class PreparedLook:
    """A look that is compiled once for many images. Several threads may render with it at once.

    `input_space` is as `--input-space`. With `encode_floats`, float results too get the output encoding.
    """

    def __init__(
        self,
        look: Look | Path = "gt7",
        *,
        backend: str = "cpu",
        input_space: str | None = None,
        encode_floats: bool = False,
    ) -> None:
        self._prepared = _core.PreparedLook(Look(look)._look, backend, input_space, encode_floats)

    def render(
        self,
        image: NDArray[Any],
        *,
        dtype: DTypeLike = np.uint8,
        out: NDArray[Any] | None = None,
        state: FrameState | None = None,
        dt: float = 0.0,
    ) -> NDArray[Any]:
        """Reads `image` where it lies, in any layout, and lets other threads run meanwhile.

        Integers get encoded and dithered codes, as a PNG does, and floats the last stage's value. With a `state`,
        this is the next frame of a sequence, `dt` seconds after the last.
        """
        image = np.asarray(image)
        if image.ndim != 3 or image.shape[2] not in (3, 4):
            raise Error(f"an image is height x width x 3 or 4, not {image.shape}")
        if out is None:
            width, height = self._prepared.output_size(image.shape[1], image.shape[0])
            out = np.empty((height, width, image.shape[2]), dtype)
        elif np.may_share_memory(image, out):
            raise Error("out must not overlap the image")
        self._prepared.render(image, out, state or FrameState(), dt)
        return out


def render(
    image: NDArray[Any],
    look: Look | Path = "gt7",
    *,
    dtype: DTypeLike = np.uint8,
    out: NDArray[Any] | None = None,
    backend: str = "cpu",
    input_space: str | None = None,
    encode_floats: bool = False,
) -> NDArray[Any]:
    """One image through a look. `PreparedLook` explains the options."""
    prepared = PreparedLook(look, backend=backend, input_space=input_space, encode_floats=encode_floats)
    return prepared.render(image, dtype=dtype, out=out)


def read(path: Path, *, layer: str | None = None, input_space: str | None = None) -> NDArray[np.float32]:
    """Any image that the command line reads, as linear Rec.709."""
    return np.asarray(_core.read_image(path, layer, input_space), dtype=np.float32)


def write(path: Path, image: NDArray[Any], *, space: str | None = None, depth: int | None = None) -> None:
    """In the format that the name ends in, with no tone mapping. `space` is what `image` holds, such as "pq"."""
    _core.write_image(path, np.asarray(image), space, depth)


def bake(
    look: Look | Path,
    path: Path,
    *,
    target: str = "cube",
    size: int | None = None,
    skip_spatial: bool = False,
) -> list[str]:
    """Writes a LUT, and returns the report with its measured error."""
    return _core.bake(Look(look)._look, target, path, size, skip_spatial)


def shader(look: Look | Path, language: str, *, uniforms: bool = False) -> str:
    """As glsl, hlsl, wgsl or reshade. A look with tables needs `write_shader`."""
    return _core.shader_text(Look(look)._look, language, uniforms)


def write_shader(look: Look | Path, language: str, path: Path, *, uniforms: bool = False) -> None:
    """With any tables beside it."""
    _core.write_shader(Look(look)._look, language, path, uniforms)
