from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._look import Look, Path, core_look
from ._options import converted
from ._picture import picture_of, space_of, warn_of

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
)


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
    get the output encoding. The options are those of `render_file` that are not about files: input_space,
    white_nits, wrap, exposure, peak_nits, size, alpha, no_dither, backend, device and threads.
    """

    def __init__(
        self, look: Look | Path | None = None, *, encode_floats: bool = False, **options: object
    ) -> None:
        chosen = None if look is None or look == "default" else core_look(look)
        self._prepared = _core.PreparedLook(chosen, encode_floats, converted(options, _OPTIONS))

    def render(
        self,
        image: NDArray[Any],
        *,
        dtype: DTypeLike | None = None,
        out: NDArray[Any] | None = None,
        state: FrameState | None = None,
        dt: float = 0.0,
    ) -> NDArray[Any]:
        """Reads `image` where it lies, in any layout, and lets other threads run meanwhile. Returns a `Picture`.

        Integers get encoded and dithered codes, and floats the last stage's value. With no `dtype` it has what a
        PNG would: uint8, or uint16 for HDR and for 16-bit pictures. With a `state`, this is the next frame of a
        sequence, `dt` seconds after the last.
        """
        return self._render(image, dtype, out, state, dt)

    def _render(
        self,
        image: NDArray[Any],
        dtype: DTypeLike | None,
        out: NDArray[Any] | None,
        state: FrameState | None,
        dt: float,
    ) -> NDArray[Any]:
        pixels, space = np.asarray(image), space_of(image)
        if pixels.ndim != 3 or pixels.shape[2] not in (3, 4):
            raise _core.Error(f"an image is height x width x 3 or 4, not {pixels.shape}")
        if out is None:
            shape, kind = self._prepared.output_for(
                pixels, space, None if dtype is None else np.dtype(dtype).char
            )
            into = np.empty(shape, kind)
        elif np.may_share_memory(pixels, out):
            raise _core.Error("out must not overlap the image")
        else:
            into = out
        space, notes = self._prepared.render(pixels, space, into, None if state is None else state._state, dt)
        warn_of(notes, depth=2)
        return (
            out
            if out is not None and space is None and space_of(out) is None
            else picture_of(into, space, notes)
        )


def render(
    image: NDArray[Any],
    look: Look | Path | None = None,
    *,
    dtype: DTypeLike | None = None,
    out: NDArray[Any] | None = None,
    encode_floats: bool = False,
    **options: object,
) -> NDArray[Any]:
    """One image through a look. `PreparedLook` explains the options."""
    return PreparedLook(look, encode_floats=encode_floats, **options)._render(image, dtype, out, None, 0)
