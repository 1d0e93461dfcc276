from __future__ import annotations

import functools
import os
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._errors import InvalidError
from ._layout import array_of, has_channels_first, interleaved
from ._look import Look, Path, core_look
from ._options import converted
from ._picture import picture_of, space_of, warn_of
from ._reports import Note

_OPTIONS = (
    "input_space",
    "white_nits",
    "wrap",
    "exposure",
    "peak_nits",
    "size",
    "alpha",
    "no_dither",
    "backend",
    "device",
    "threads",
    "stage",
    "set",
)
_BUILT_IN = {"default", *_core.looks()}


class FrameState:
    """What one frame of a sequence hands to the next. Without `prepared`, it learns its look from the first frame."""

    def __init__(self, prepared: PreparedLook | None = None) -> None:
        self._state = _core.FrameState() if prepared is None else _core.FrameState(prepared._prepared)

    def set(self, name: str, value: float) -> None:
        """Changes a number, such as "exposure.stops" or "cdl.slope[0]", for the frames to come."""
        self._state.set(name, value)

    def cut(self) -> None:
        """The meters start afresh."""
        self._state.cut()


class PreparedLook:
    """A look that is compiled once for many images. Several threads may render with it at once.

    With no look, each image gets the one that it would get as a file. With `encode_floats`, float results too
    get the output encoding. The options are those of `render_file` that are not about files: stage, set,
    input_space, white_nits, wrap, exposure, peak_nits, size, alpha, no_dither, backend, device and threads.
    """

    def __init__(
        self, look: Look | Path | None = None, *, encode_floats: bool = False, **options: object
    ) -> None:
        chosen = None if look is None or look == "default" else core_look(look)
        self._prepared = _core.PreparedLook(chosen, encode_floats, converted(options, _OPTIONS))

    def render(
        self,
        image: object,
        *,
        dtype: DTypeLike | None = None,
        out: object | None = None,
        state: FrameState | None = None,
        dt: float = 0.0,
        channels_first: bool | None = None,
    ) -> NDArray[Any]:
        """Reads `image` where it lies, in any layout, and lets other threads run meanwhile. Returns a `Picture`.

        Integers get encoded and dithered codes, and floats the last stage's value. With no `dtype` it has what a
        PNG would: uint8, or uint16 for HDR and for 16-bit pictures. With a `state`, this is the next frame of a
        sequence, `dt` seconds after the last. Any axes before an image's own are a batch: of stills, or with a
        `state` of frames. The result has the channels where the image has them, and grey gives RGB.
        """
        return self._render(image, dtype, out, state, dt, channels_first)

    def _render(
        self,
        image: object,
        dtype: DTypeLike | None,
        out: object | None,
        state: FrameState | None,
        dt: float,
        channels_first: bool | None,
    ) -> NDArray[Any]:
        array, space = array_of(image), space_of(image)
        is_first = has_channels_first(array.shape, channels_first)
        pixels = interleaved(array, is_first)
        batch = pixels.shape[:-3]
        result = self._new_result(pixels, space, dtype, is_first) if out is None else array_of(out)
        if out is not None and np.may_share_memory(array, result):
            raise InvalidError("out must not overlap the image")
        if result.ndim != pixels.ndim or result.shape[:-3] != batch:
            raise InvalidError(f"out is {result.shape}, which does not suit an image of {array.shape}")

        into = np.moveaxis(result, -3, -1) if is_first else result
        frames = None if state is None else state._state
        new_space = None
        notes: list[Note] = []
        for index in np.ndindex(batch) if batch else [()]:
            new_space, own = self._prepared.render(pixels[index], space, into[index], frames, dt)
            notes += [note for note in own if note not in notes]
        warn_of(notes, depth=2)
        if isinstance(out, np.ndarray) and new_space is None and space_of(out) is None:
            return out
        return picture_of(result, new_space, notes)

    def _new_result(
        self,
        pixels: NDArray[Any],
        space: _core.ColourSpace | None,
        dtype: DTypeLike | None,
        channels_first: bool,
    ) -> NDArray[Any]:
        batch = pixels.shape[:-3]
        first = np.zeros(pixels.shape[-3:], pixels.dtype) if 0 in batch else pixels[(0,) * len(batch)]
        asked = None if dtype is None else array_of(np.empty(0, dtype)).dtype.char
        (height, width, channels), kind = self._prepared.output_for(first, space, asked)
        return np.empty(
            batch + ((channels, height, width) if channels_first else (height, width, channels)), kind
        )


class _Request:
    """A look and its options, which are equal when they would be prepared alike."""

    def __init__(self, look: Look | Path | None, encode_floats: bool, options: dict[str, object]) -> None:
        # A copy shares the stages, and so keeps their identity from being given to others.
        self.look = Look(look) if isinstance(look, Look) else look
        self.encode_floats, self.options = encode_floats, options
        # An option may name a file, from the current folder.
        self.key = (
            _identity_of(self.look),
            encode_floats,
            (repr(converted(options, _OPTIONS)), os.getcwd()) if options else None,
        )

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Request) and self.key == other.key


def _identity_of(look: Look | Path | None) -> object:
    if isinstance(look, Look):
        return look._look.identity()
    if look is None or look in _BUILT_IN:
        return look
    try:
        file = os.stat(look)
    except OSError:
        return object()  # Loading it will say why.
    return os.path.abspath(look), file.st_ino, file.st_size, file.st_mtime_ns


@functools.lru_cache(maxsize=16)
def _prepared_for(request: _Request) -> PreparedLook:
    return PreparedLook(request.look, encode_floats=request.encode_floats, **request.options)


def render(
    image: object,
    look: Look | Path | None = None,
    *,
    dtype: DTypeLike | None = None,
    out: object | None = None,
    channels_first: bool | None = None,
    encode_floats: bool = False,
    **options: object,
) -> NDArray[Any]:
    """An image or a batch through a look. `PreparedLook` explains the options.

    The last few looks stay prepared, until they or their files change.
    """
    request = _Request(look, encode_floats, options)
    prepared = _prepared_for(request)
    if prepared._prepared.is_stale():
        _prepared_for.cache_clear()
        prepared = _prepared_for(request)
    return prepared._render(image, dtype, out, None, 0, channels_first)
