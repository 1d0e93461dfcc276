from __future__ import annotations

import pathlib
import tempfile
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._core import ColourSpace
from ._errors import Error
from ._layout import array_of, has_channels_first, interleaved
from ._reports import Note


class PictureWarning(UserWarning):
    """A note that the picture may not be what was wanted, or that something in it was changed."""


def warn_of(notes: Iterable[Note], depth: int = 1) -> None:
    """`depth` is how many of this package's calls lie between the user's and this."""
    for note in notes:
        if note.is_warning:
            warnings.warn(note.text, PictureWarning, stacklevel=depth + 2)


class Picture(np.ndarray[Any, np.dtype[Any]]):
    """An array that knows what its numbers mean, so that `write` and `render` take it rightly.

    Slices and copies keep that. Arithmetic gives a plain array, since it may have changed the meaning.
    """

    space: ColourSpace | None = None
    """None for the usual one: a scene's linear Rec.709 in floats, and sRGB in integers."""
    notes: Sequence[Note] = ()

    def __array_finalize__(self, source: object) -> None:
        if isinstance(source, Picture) and source.dtype.kind == self.dtype.kind:
            self.space, self.notes = source.space, source.notes

    def __array_wrap__(self, array: NDArray[Any], context: object = None, return_scalar: bool = False) -> Any:
        if array is self:  # Changed in place.
            return self
        plain = array.view(np.ndarray)
        return plain[()] if plain.ndim == 0 else plain

    def _repr_png_(self) -> bytes | None:
        """For a notebook, through the look that it would get as a file. A batch or a few numbers show as text."""
        if self.ndim not in (2, 3) or self.size < 64:
            return None
        try:
            pixels = interleaved(array_of(self), has_channels_first(self.shape, None))
            prepared = _core.PreparedLook(None, False, {"size": str(min(pixels.shape[1], 1200))})
            shown = np.empty(*prepared.output_for(pixels, self.space, "B"))
            space, _ = prepared.render(pixels, self.space, shown, None, 0)
        except Error:
            return None
        with tempfile.TemporaryDirectory() as folder:
            path = pathlib.Path(folder, "shown.png")
            _core.write_image(path, shown, space, None, None)
            return path.read_bytes()

    def __reduce_ex__(self, protocol: object) -> Any:
        return picture_of, (self.view(np.ndarray), self.space, self.notes)


def picture_of(array: NDArray[Any], space: ColourSpace | None, notes: Sequence[Note]) -> Picture:
    picture = array.view(Picture)
    picture.space, picture.notes = space, notes
    return picture


def space_of(image: object) -> ColourSpace | None:
    return image.space if isinstance(image, Picture) else None
