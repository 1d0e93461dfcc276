"""The shapes and kinds of array that users bring, as views of height x width x 3 or 4."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InvalidError, WrongTypeError

_CHANNEL_COUNTS = (1, 3, 4)


def array_of(image: object) -> NDArray[Any]:
    """With no copy, from any CPU array that speaks DLPack or the buffer protocol."""
    is_foreign = not isinstance(image, np.ndarray) and hasattr(image, "__dlpack__")
    array: NDArray[Any] = np.from_dlpack(image) if is_foreign else np.asarray(image)  # type: ignore[arg-type]
    if array.dtype.char not in "BHefd":
        raise WrongTypeError(f"an image holds uint8, uint16, float16, float32 or float64, not {array.dtype}")
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))


def has_channels_first(shape: tuple[int, ...], said: bool | None) -> bool:
    """Unless it is said, they are last wherever they could be."""
    if len(shape) == 2:
        return False
    if len(shape) > 2:
        is_first = shape[-1] not in _CHANNEL_COUNTS if said is None else said
        if shape[-3 if is_first else -1] in _CHANNEL_COUNTS:
            return is_first
    raise InvalidError(
        f"an image is height x width x 1, 3 or 4, or has those channels first, or is height x width, not {shape}"
    )


def interleaved(array: NDArray[Any], channels_first: bool) -> NDArray[Any]:
    """Grey becomes three channels that share their memory."""
    if array.ndim == 2:
        array = array[..., np.newaxis]
    elif channels_first:
        array = np.moveaxis(array, -3, -1)
    return np.broadcast_to(array, (*array.shape[:-1], 3)) if array.shape[-1] == 1 else array
